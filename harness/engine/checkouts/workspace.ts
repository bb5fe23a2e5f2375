import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Checkout } from '../../system/checkout.ts';
import { ExpectedError } from '../../system/errors.ts';
import { commitTree, keepCommit } from '../../system/repository.ts';
import type { Candidate } from '../../workflow/events.ts';
import type { Scope } from '../../workflow/state.ts';
import type { Site } from '../line/site.ts';
import type { Run } from '../run.ts';
import { workspaceName } from '../view-paths.ts';
import { prepare } from './prepare.ts';
import { waitForShared } from './shared-use.ts';

export type Owner = Pick<Run, 'line' | 'state'>;

export const workspaceHome = ({ line, state }: Owner, name: string) => join(line.workspaces, state.start.run, name);

export const workspaceOf = (owner: Owner, scope: Scope) =>
  new Checkout(owner.state.start.repository, workspaceHome(owner, workspaceName(scope)));

/** The name under which its unlanded snapshots are kept from git's garbage collection. */
export const keptNameOf = ({ state }: Owner, scope: Scope) => `${state.start.run}/${workspaceName(scope)}`;

const isCurrent = (workspace: Checkout, scope: Scope) =>
  workspace.notes.origin === scope.origin && existsSync(workspace.folder);

/** Prepares a checkout for a worker. A `setup` that fails before anyone has changed the code is no worker's fault. */
export async function prepareForWorker(site: Site, checkout: Checkout, { commit, fork }: Candidate): Promise<void> {
  const failed = await prepare(site, checkout, commit);
  if (!failed || commit !== fork) return;
  const cause = `\`setup\` (${site.config.setup}) ${failed.how} on the unchanged code. Correct it in line.yaml.`;
  throw new ExpectedError(`${cause}\n${failed.output.slice(-1500)}`);
}

/** The builder's own clone, as its last attempt left it. */
export async function openWorkspace(run: Run, site: Site, scope: Scope): Promise<Checkout> {
  await waitForShared(site);
  const workspace = workspaceOf(run, scope);
  if (isCurrent(workspace, scope)) return workspace;
  await prepareForWorker(site, workspace, scope.candidate);
  workspace.note({ origin: scope.origin });
  return workspace;
}

/** What the builder's clone holds now, as a candidate. It is the same object if nothing changed. */
export async function snapshot(run: Run, scope: Scope): Promise<Candidate> {
  const workspace = workspaceOf(run, scope);
  const tree = isCurrent(workspace, scope) ? await workspace.snapshot() : scope.candidate.tree;
  if (tree === scope.candidate.tree) return scope.candidate;
  return keepCandidate(run, scope, { fork: scope.candidate.fork, tree, parents: [scope.candidate.commit] });
}

export async function keepCandidate(run: Run, scope: Scope, made: { fork: string; tree: string; parents: string[] }) {
  const { fork, tree, parents } = made;
  const commit = await commitTree(run.repository, {
    tree,
    parents,
    message: `Snapshot of ${scope.item?.id ?? run.id}`,
  });
  await keepCommit(run.repository, keptNameOf(run, scope), commit);
  return { fork, commit, tree } satisfies Candidate;
}
