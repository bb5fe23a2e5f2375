import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isInBase } from '../../engine/checkouts/release.ts';
import { refOf, workspaceHome } from '../../engine/checkouts/workspace.ts';
import { lockFolder, type RunRecord, readRun, startedRuns } from '../../engine/runs.ts';
import { workspaceName } from '../../engine/view-paths.ts';
import { removeWhole } from '../../system/disk-use.ts';
import { ExpectedError, messageOf } from '../../system/errors.ts';
import { listFolder } from '../../system/files.ts';
import { git, tryGit } from '../../system/git.ts';
import { refusalBy, tryLock } from '../../system/lock.ts';
import { plural, shellWord } from '../../system/text.ts';
import { isOver, type RunState } from '../../workflow/state.ts';
import { standingOf } from '../standing.ts';
import type { Sweep } from './sweep.ts';
import { cleanWorkspaces } from './workspaces.ts';

/** What a run's folder holds only for its work under way. Whatever is not named here stays. */
const SCRATCH = /^(view-index-.*|tick-index|results|calls)$/;

const pathsIn = (folder: string) => listFolder(folder).map((name) => join(folder, name));
const logsOf = (folder: string) => pathsIn(join(folder, 'logs'));
const scratchOf = (folder: string) => pathsIn(folder).filter((path) => SCRATCH.test(basename(path)));

/** Frees what finished runs no longer need. An unfinished run keeps everything, and its lock is never taken. */
export async function cleanRuns(sweep: Sweep): Promise<void> {
  const refs = new RefLists();
  const keptLogs: string[] = [];
  for (const folder of startedRuns(sweep.line).reverse()) {
    sweep.signal.throwIfAborted();
    try {
      const record = readRun(sweep.line, folder);
      if (await cleanRun(sweep, record, await refs.of(record.state))) keptLogs.push(join(folder, 'logs'));
    } catch (error) {
      const number = basename(folder);
      const paths = pathsIn(sweep.line.workspaces).filter((path) => basename(path).startsWith(`${number}-`));
      sweep.keep({ kind: 'workspaces', what: `All of run ${number}`, why: messageOf(error), paths });
    }
  }
  if (keptLogs.length > 0) {
    const what = `The logs of ${plural(keptLogs.length, 'run')}`;
    const why = 'unfinished, failed or not delivered';
    sweep.keep({ kind: 'logs', what, why, paths: keptLogs, see: { command: 'status --all' } });
  }
  refs.tellOfBranches(sweep);
}

/** Returns whether it keeps logs. */
async function cleanRun(sweep: Sweep, record: RunRecord, refs: Set<string>): Promise<boolean> {
  const { state, folder } = record;
  const logs = logsOf(folder).filter((path) => !sweep.isFreed(path));
  const isSpent = logs.length > 0 && (await hasServed(state));
  const scratch = scratchOf(folder);
  const workspaces = workspaceHome(record, '');
  const hasRefs = [...state.scopes.values()].some((scope) => refs.has(refOf(record, scope)));
  const hasCleaned =
    isOver(state) &&
    (isSpent || hasRefs || scratch.length > 0 || existsSync(workspaces)) &&
    (await whileLocked(sweep, record, async () => {
      await cleanWorkspaces(sweep, record, refs);
      if (isSpent) sweep.free('logs', logs);
      sweep.free('ledgers', scratch);
    }));
  if (!hasCleaned && existsSync(workspaces)) {
    const why = record.owner ? 'in use' : `the run is ${standingOf(record).state}`;
    const see = { command: `status ${basename(folder)}` };
    sweep.keep({ kind: 'workspaces', what: state.start.run, why, paths: [workspaces], see });
  }
  return logs.length > 0 && !(hasCleaned && isSpent);
}

/** Whether it is done, and the base has all that it landed. */
const hasServed = async (state: RunState) =>
  state.root.end?.status === 'done' && (state.delivered !== undefined || (await isInBase(state, state.trunk.commit)));

async function whileLocked(sweep: Sweep, { folder, owner }: RunRecord, work: () => Promise<void>): Promise<boolean> {
  const release = owner === undefined && (await tryLock(lockFolder(folder), () => undefined));
  if (!release) return false;
  try {
    sweep.signal.throwIfAborted();
    await work();
    return true;
  } finally {
    release();
  }
}

/** Lets go of a finished run's unmerged work and logs, as the operator has asked. Its ledger and branch stay. */
export async function discardRun(sweep: Sweep, record: RunRecord): Promise<void> {
  const { state, folder } = record;
  const { run, repository } = state.start;
  if (!isOver(state)) {
    const fix = `End it first: dark-factory abort ${basename(folder)}`;
    throw new ExpectedError(`Run ${run} is ${standingOf(record).state}, and still needs its work. ${fix}`);
  }
  const hasDiscarded = await whileLocked(sweep, record, async () => {
    const input = [...state.scopes.values()].map((scope) => `delete ${refOf(record, scope)}\n`).join('');
    if (!sweep.dryRun) await git(repository.root, ['update-ref', '--stdin'], { input });
    sweep.free(
      'workspaces',
      [...state.scopes.values()].map((scope) => workspaceHome(record, workspaceName(scope))),
      removeWhole,
    );
    sweep.free('logs', logsOf(folder));
  });
  if (!hasDiscarded) throw new ExpectedError(`Run ${run} is in use by ${refusalBy(lockFolder(folder))}`);
}

/** The refs that runs have made in each repository, which git is asked for once. */
class RefLists {
  readonly #lists = new Map<string, Set<string>>();
  readonly #branches: RunState['start'][] = [];

  async of({ start }: RunState): Promise<Set<string>> {
    const { root } = start.repository;
    const list = ['for-each-ref', '--format=%(refname)', 'refs/dark-factory', 'refs/heads/factory'];
    const refs = this.#lists.get(root) ?? new Set((await tryGit(root, list)).stdout.split('\n'));
    this.#lists.set(root, refs);
    if (refs.has(`refs/heads/${start.branch}`)) this.#branches.push(start);
    return refs;
  }

  tellOfBranches(sweep: Sweep): void {
    const latest = this.#branches.at(-1);
    if (!latest) return;
    const see = { git: `git branch --list 'factory/*' --merged ${shellWord(latest.base.branch)}` };
    const what = `${this.#branches.length} of factory/*`;
    sweep.keep({ kind: 'branches', what, why: "a run's branch is yours to delete", paths: [], see });
  }
}
