import { join } from 'node:path';
import { inboxOf } from '../agents/inbox.ts';
import { messageOf } from '../system/errors.ts';
import { listFolder, remove } from '../system/files.ts';
import type { Entry } from '../workflow/events.ts';
import { type Frame, hasLanded, isOver, openQuestions } from '../workflow/state.ts';
import { syncBranch } from './branch.ts';
import { releaseWorkspace, removeIfEmpty, straysOf } from './checkouts/release.ts';
import { workspaceHome } from './checkouts/workspace.ts';
import type { Run } from './run.ts';
import { isRequestOf } from './steps/request-id.ts';

/** Brings what follows from the ledger up to date: the views, and the clone of a task that has finished. */
export async function afterEntry(run: Run, entry: Entry): Promise<void> {
  if (entry.type !== 'step.passed') return;
  const frame = run.state.frames.get(entry.frame) as Frame;
  const finished = frame.end !== undefined && frame.scope.id === frame.id;
  if (entry.receipt.artifact || (finished && frame.scope.landed))
    (await import('./views.ts')).writeViews(run, frame.scope);
  if (finished) await releaseWorkspace(run, frame.scope);
}

/** Finishes whatever a crash or an abort cut short, once the run has stopped. */
export async function tidyUp(run: Run): Promise<void> {
  withdrawRequests(run);
  straysOf(run).forEach(remove);
  if (hasLanded(run.state)) await (await import('./proof/attest.ts')).tryToAttest(run);
  if (!isOver(run.state)) return;
  if (run.state.aborted && hasLanded(run.state))
    await syncBranch(run).catch((error) => run.observer.notice(messageOf(error)));
  for (const scope of run.state.scopes.values()) await releaseWorkspace(run, scope);
  removeIfEmpty(workspaceHome(run, ''));
}

/** Removes this run's requests that are no longer open, each with the checkout that it offered. */
export function withdrawRequests(run: Run): void {
  const open = openQuestions(run.state).map(({ question }) => `${question.request}.md`);
  for (const persona of Object.keys(run.bundle.config.personas)) {
    const { requests } = inboxOf(run.line.folder, persona);
    for (const name of listFolder(requests)) {
      if (!isRequestOf(run.state, name) || !name.endsWith('.md') || open.includes(name)) continue;
      remove(workspaceHome(run, name.slice(0, -'.md'.length)));
      remove(join(requests, name));
    }
  }
}
