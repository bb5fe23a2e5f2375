import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { workspaceHome } from '../../engine/checkouts/workspace.ts';
import {
  hasStarted,
  lockFolder,
  numberOf,
  type RunRecord,
  readRun,
  runFolder,
  startedRuns,
} from '../../engine/runs.ts';
import { workspaceName } from '../../engine/view-paths.ts';
import { pathsIn, removeWhole } from '../../system/disk-use.ts';
import { ExpectedError, messageOf } from '../../system/errors.ts';
import { refusalBy, tryLock } from '../../system/lock.ts';
import { releaseCommit } from '../../system/repository.ts';
import { plural } from '../../system/text.ts';
import { isOver, type RunState } from '../../workflow/state.ts';
import { standingOf } from '../standing.ts';
import { Refs, tellOfBranches } from './refs.ts';
import type { Sweep } from './sweep.ts';
import { cleanWorkspaces } from './workspaces.ts';

/** What a run's folder holds only for its work under way. Whatever is not named here stays. */
const SCRATCH = /^(view-index-.*|tick-index|results|calls)$/;

const logsOf = (folder: string) => pathsIn(join(folder, 'logs'));
const scratchOf = (folder: string) => pathsIn(folder).filter((path) => SCRATCH.test(basename(path)));

/** Frees what finished runs no longer need. An unfinished run keeps everything, and its lock is never taken. */
export async function cleanRuns(sweep: Sweep): Promise<void> {
  const refs = new Refs();
  const keptLogs: string[] = [];
  const withBranch: RunState['start'][] = [];
  for (const folder of startedRuns(sweep.line).reverse()) {
    sweep.signal.throwIfAborted();
    try {
      const record = readRun(sweep.line, folder);
      if (await refs.hasBranch(record.state)) withBranch.push(record.state.start);
      if (await cleanRun(sweep, record, refs)) keptLogs.push(join(folder, 'logs'));
    } catch (error) {
      const number = basename(folder);
      const paths = pathsIn(sweep.line.workspaces).filter((path) => basename(path).startsWith(`${number}-`));
      sweep.keep({ kind: 'workspaces', what: `All of run ${number}`, why: messageOf(error), paths });
    }
  }
  tellOfOwnerless(sweep);
  if (keptLogs.length > 0) {
    const what = `The logs of ${plural(keptLogs.length, 'run')}`;
    const why = 'unfinished, failed or not delivered';
    sweep.keep({ kind: 'logs', what, why, paths: keptLogs, see: { command: 'status --all' } });
  }
  tellOfBranches(sweep, withBranch);
}

/** With no ledger, nothing can say whether their work was merged. */
function tellOfOwnerless(sweep: Sweep): void {
  for (const path of pathsIn(sweep.line.workspaces)) {
    const what = basename(path);
    if (hasStarted(runFolder(sweep.line, numberOf(what)))) continue;
    const why = `its ledger is gone, so it may hold unmerged work. If you do not want that, delete ${path}`;
    sweep.keep({ kind: 'workspaces', what, why, paths: [path] });
  }
}

/** Returns whether it keeps logs. */
async function cleanRun(sweep: Sweep, record: RunRecord, refs: Refs): Promise<boolean> {
  const { state, folder } = record;
  const kept = await refs.keptFor(state);
  const logs = logsOf(folder).filter((path) => !sweep.isFreed(path));
  const isSpent = logs.length > 0 && state.root.end?.status === 'done' && (await refs.isMerged(state));
  if (isOver(state) && !record.owner) sweep.free('ledgers', scratchOf(folder));
  const workspaces = workspaceHome(record, '');
  const hasCleaned =
    isOver(state) &&
    (isSpent || kept.length > 0 || existsSync(workspaces)) &&
    (await whileLocked(sweep, record, async () => {
      await cleanWorkspaces(sweep, record, kept);
      if (isSpent) sweep.free('logs', logs);
    }));
  if (!hasCleaned && existsSync(workspaces)) {
    const why = record.owner ? 'in use' : `the run is ${standingOf(record).state}`;
    const see = { command: `status ${basename(folder)}` };
    sweep.keep({ kind: 'workspaces', what: state.start.run, why, paths: [workspaces], see });
  }
  return logs.length > 0 && !(hasCleaned && isSpent);
}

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

/** Lets go of finished runs' unmerged work and logs, as the operator has asked. Their ledgers and branches stay. */
export async function discardRuns(sweep: Sweep, records: RunRecord[]): Promise<void> {
  const unfinished = records.find(({ state }) => !isOver(state));
  if (unfinished) {
    const { run, state } = standingOf(unfinished);
    const fix = `End it first: dark-factory abort ${numberOf(run)}`;
    throw new ExpectedError(`Run ${run} is ${state}, and still needs its work. ${fix}`);
  }
  for (const record of records) await discardRun(sweep, record);
}

async function discardRun(sweep: Sweep, record: RunRecord): Promise<void> {
  const { state, folder } = record;
  const { run, repository } = state.start;
  const hasDiscarded = await whileLocked(sweep, record, async () => {
    for (const name of sweep.dryRun ? [] : await new Refs().keptFor(state)) await releaseCommit(repository, name);
    sweep.free(
      'workspaces',
      [...state.scopes.values()].map((scope) => workspaceHome(record, workspaceName(scope))),
      removeWhole,
    );
    sweep.free('logs', logsOf(folder));
  });
  if (!hasDiscarded) throw new ExpectedError(`Run ${run} is in use by ${refusalBy(lockFolder(folder))}`);
}
