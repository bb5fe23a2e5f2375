import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import {
  mayHoldEdits,
  releaseRef,
  removeIfEmpty,
  straysOf,
  type Unmerged,
  unmergedIn,
  workersOwn,
} from '../../engine/checkouts/release.ts';
import { keptNameOf, workspaceHome, workspaceOf } from '../../engine/checkouts/workspace.ts';
import { numberOf, type RunRecord } from '../../engine/runs.ts';
import type { Checkout } from '../../system/checkout.ts';
import { removeWhole } from '../../system/disk-use.ts';
import { shellWord } from '../../system/text.ts';
import type { Scope } from '../../workflow/state.ts';
import type { Kept, Sweep } from './sweep.ts';

/** Frees the clones of a run that is over. One that holds unmerged work only sheds what can be made again. */
export async function cleanWorkspaces(sweep: Sweep, record: RunRecord, kept: string[]): Promise<void> {
  const { state } = record;
  sweep.free('workspaces', straysOf(record));
  for (const scope of state.scopes.values()) {
    const workspace = workspaceOf(record, scope);
    const { home } = workspace;
    if (sweep.isFreed(home) || !(existsSync(home) || kept.includes(keptNameOf(record, scope)))) continue;
    const unmerged = await unmergedIn(state, scope, workspace);
    if (unmerged) {
      sweep.free('workspaces', [...workersOwn(workspace), ...(await installedIn(workspace))]);
      const { run } = state.start;
      const what = scope.item ? `${run} ${scope.item.id}` : run;
      const paths = [workspace.folder];
      sweep.keep({
        kind: 'workspaces',
        what,
        paths,
        discard: numberOf(run),
        ...explain(unmerged, scope, run, workspace.folder),
      });
    } else {
      if (!sweep.dryRun) await releaseRef(record, scope);
      sweep.free('workspaces', [home], removeWhole);
    }
  }
  if (!sweep.dryRun) removeIfEmpty(workspaceHome(record, ''));
}

/**
 * What `setup` and `copy` put there, and ignored folders that are known to be a tool's. Call it after a snapshot: git
 * then lists none of the work as untracked.
 */
async function installedIn(workspace: Checkout): Promise<string[]> {
  const { folder, notes } = workspace;
  if (!mayHoldEdits(workspace)) return [];
  const isTools = (path: string) =>
    path.endsWith('/') && (basename(path) === 'node_modules' || existsSync(join(folder, path, 'CACHEDIR.TAG')));
  const top = realpathSync(folder);
  const isBehindLink = (path: string) => realpathSync(dirname(join(folder, path))) !== dirname(join(top, path));
  return (await workspace.untracked())
    .filter((path) => (notes.kept.includes(path) || isTools(path)) && !isBehindLink(path))
    .map((path) => join(folder, path.replace(/\/$/, '')));
}

function explain(
  unmerged: Unmerged,
  { item, candidate }: Scope,
  run: string,
  folder: string,
): Pick<Kept, 'why' | 'see'> {
  switch (unmerged.kind) {
    case 'snapshot': {
      const command = `diff ${numberOf(run)}${item ? ` --task ${shellWord(item.id)}` : ''}`;
      return { why: 'work that did not land', see: { command } };
    }
    case 'edits': {
      const git = `git diff ${candidate.fork.slice(0, 12)} ${unmerged.tree.slice(0, 12)}`;
      return { why: 'edits that were never submitted', see: { git } };
    }
    // Git run inside the clone would obey its agent's settings, and those can name commands.
    case 'submodules':
      return { why: 'edits inside a submodule' };
    case 'commits':
      return { why: 'commits or stashes in its own clone', see: { git: `git ls-remote ${shellWord(folder)}` } };
  }
}
