import { existsSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Checkout } from '../../system/checkout.ts';
import { isFolder, isTrash, removeWhole } from '../../system/disk-use.ts';
import { messageOf } from '../../system/errors.ts';
import { listFolder, remove } from '../../system/files.ts';
import { findRevision, isAncestor, releaseCommit } from '../../system/repository.ts';
import { openQuestions, type RunState, type Scope } from '../../workflow/state.ts';
import type { Run } from '../run.ts';
import { isRequestOf } from '../steps/request-id.ts';
import { workspaceName } from '../view-paths.ts';
import { keptNameOf, type Owner, workspaceHome, workspaceOf } from './workspace.ts';

/** Work that is on no branch: a recorded snapshot, edits since then or in submodules, or the clone's own commits. */
export type Unmerged = { kind: 'snapshot' | 'submodules' | 'commits' } | { kind: 'edits'; tree: string };

export const isInBase = ({ start }: RunState, commit: string): Promise<boolean> =>
  isAncestor(start.repository, commit, `refs/heads/${start.base.branch}`);

/** What would be lost with a finished scope's clone and ref. */
export async function unmergedIn(state: RunState, scope: Scope, workspace: Checkout): Promise<Unmerged | undefined> {
  const { candidate, landed } = scope;
  const { origin = candidate.commit } = workspace.notes;
  if (mayHoldEdits(workspace)) {
    const tree = await workspace.snapshot();
    if (workspace.notes.unsaved?.length) return { kind: 'submodules' };
    const isRecorded = [landed?.built, candidate.tree].includes(tree);
    if (!isRecorded && tree !== (await findRevision(workspace.repository, origin))?.tree)
      return { kind: 'edits', tree };
  }
  const { commit } = candidate;
  const isSafe = state.trunks.includes(commit) || commit === state.start.candidate.commit;
  if (!isSafe) return (await isInBase(state, commit)) ? undefined : { kind: 'snapshot' };
  return !landed && hasOwnObjects(workspace) ? { kind: 'commits' } : undefined;
}

/** No worker has been given one that has a head and no origin. With neither, its notes may have been lost. */
export const mayHoldEdits = ({ folder, notes }: Checkout): boolean =>
  isFolder(folder) && listFolder(folder).length > 0 && (notes.origin !== undefined || notes.head === undefined);

const hasOwnObjects = ({ folder }: Checkout) =>
  isFolder(join(folder, '.git', 'objects')) &&
  listFolder(join(folder, '.git', 'objects')).some((name) => name !== 'info');

/** What a clone needs only while a worker is in it: its own downloads, and the last call's home and inputs. */
export const workersOwn = ({ home }: Checkout): string[] =>
  ['caches', 'agent', 'inputs'].map((name) => join(home, name));

/** A task that was listed again, and then changed nothing, still has its first try under the ref. */
export async function releaseRef(owner: Owner, scope: Scope): Promise<void> {
  const { state } = owner;
  if (scope.landed || scope.candidate.commit !== scope.candidate.fork)
    await releaseCommit(state.start.repository, keptNameOf(owner, scope));
}

/** Removes a finished scope's clone, unless it holds work that did not land. */
export async function releaseWorkspace(run: Run, scope: Scope): Promise<void> {
  const home = workspaceHome(run, workspaceName(scope));
  if (!existsSync(home)) return;
  try {
    const workspace = workspaceOf(run, scope);
    const unmerged = await unmergedIn(run.state, scope, workspace);
    if (unmerged) workersOwn(workspace).forEach(remove);
    else {
      await releaseRef(run, scope);
      removeWhole(home);
    }
    if (unmerged?.kind === 'edits' && scope.landed)
      run.observer.notice(
        `${workspace.folder} was edited during its landing. Those edits did not land, and are kept there.`,
      );
  } catch (error) {
    run.observer.notice(`${home} is kept, as it could not be cleared away: ${messageOf(error)}`);
  }
}

/** What a crash left among a run's clones: the checkout of a request that is not open, or one that was half removed. */
export function straysOf(owner: Owner): string[] {
  const { state } = owner;
  const names = listFolder(workspaceHome(owner, ''));
  if (names.length === 0) return [];
  const wanted = new Set([
    ...[...state.scopes.values()].map(workspaceName),
    ...openQuestions(state).map(({ question }) => question.request),
  ]);
  return names
    .filter((name) => isTrash(name) || (isRequestOf(state, name) && !wanted.has(name)))
    .map((name) => workspaceHome(owner, name));
}

export function removeIfEmpty(folder: string): void {
  if (existsSync(folder) && listFolder(folder).length === 0) rmdirSync(folder);
}
