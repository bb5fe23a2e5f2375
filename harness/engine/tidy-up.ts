import { rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { inboxOf } from '../agents/inbox.ts';
import { listFolder, remove } from '../system/files.ts';
import type { Entry } from '../workflow/events.ts';
import { DONE } from '../workflow/flow.ts';
import { activeFrames, type Frame, isOver } from '../workflow/state.ts';
import { releaseWorkspace, workspaceHome } from './checkouts/workspace.ts';
import type { Run } from './run.ts';
import { numberOf } from './runs.ts';

/** Brings what follows from the ledger up to date: the views, and the clone of a task that has finished. */
export async function afterEntry(run: Run, entry: Entry): Promise<void> {
  if (entry.type !== 'step.passed') return;
  const frame = run.state.frames.get(entry.frame) as Frame;
  const finished = entry.to === DONE && frame.scope.id === frame.id;
  if (entry.receipt.artifact || (finished && frame.scope.landed))
    (await import('./views.ts')).writeViews(run, frame.scope);
  if (finished) await releaseWorkspace(run, frame.scope);
}

/** Removes this run's requests that are no longer open, each with the checkout that it offered. */
export function tidyUp(run: Run): void {
  const frames = isOver(run.state) ? [] : activeFrames(run.state.root);
  const open = frames.map(({ attempt }) => `${attempt?.question?.request}.md`);
  for (const persona of Object.keys(run.bundle.config.personas)) {
    const { requests } = inboxOf(run.line.folder, persona);
    for (const name of listFolder(requests)) {
      if (!name.startsWith(`r${numberOf(run.id)}-`) || !name.endsWith('.md') || open.includes(name)) continue;
      remove(workspaceHome(run, name.slice(0, -'.md'.length)));
      remove(join(requests, name));
    }
  }
  const workspaces = listFolder(run.line.workspaces).includes(run.id) && workspaceHome(run, '');
  if (workspaces && isOver(run.state) && listFolder(workspaces).length === 0) rmdirSync(workspaces);
}
