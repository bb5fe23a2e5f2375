import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { wakesSoon } from '../engine/calls/deferral.ts';
import type { Bundle } from '../engine/line/bundle.ts';
import { currentConfig } from '../engine/line/current.ts';
import type { Line } from '../engine/line/folders.ts';
import type { Observer, Run } from '../engine/run.ts';
import type { RunRecord } from '../engine/runs.ts';
import { claim } from '../system/claim.ts';
import { operatorEnvironment } from '../system/environment.ts';
import { describeError, ExpectedError } from '../system/errors.ts';
import { makeFolder } from '../system/files.ts';
import { runProcess } from '../system/process.ts';
import { ownGroups } from '../system/process-group.ts';
import { sha256 } from '../system/text.ts';
import { activeFrames, type RunState } from '../workflow/state.ts';
import { isDeliveryMissed, standingAtRest } from './auto-delivery.ts';
import { masked } from './masked.ts';
import type { Standing } from './standing.ts';

const LONGEST_MS = 10_000;
const AFTER_INTERRUPT_MS = 2000;

type Stopped = Pick<RunRecord, 'line' | 'folder' | 'state'> & { bundle?: Bundle };

interface Call {
  line: Line;
  command: string;
  standing: Standing;
  /** The stop's own folder. */
  folder: string;
}

const stopsFolder = (runFolder: string) => join(runFolder, 'notify');
const doneMark = (stopFolder: string) => join(stopFolder, 'done');

/** From now on the run's stops are owed to `notify`, even across a crash. Runs from before it was set owe nothing. */
export function expectStops({ line, folder, bundle }: Run): void {
  if (currentConfig(line, bundle)?.notify) makeFolder(stopsFolder(folder));
}

/** What tells this stop from the run's others. Undefined if the run has not stopped. */
function identityOf(state: RunState, { state: name, waiting }: Standing): unknown[] | undefined {
  if (name === 'interrupted' || (name === 'waiting' && waiting.length === 0 && wakesSoon(state))) return undefined;
  if (name !== 'waiting') return [name, name === 'parked' && state.parked?.seq];
  // A limit that still holds when it is tried again is the same stop. Another day's budget is not.
  return activeFrames(state.root).map(({ id, step, attempt: { number, question, deferred } = {} }) => [
    [id, step, number, question?.request],
    deferred?.daily === undefined ? undefined : [deferred.daily, deferred.until],
  ]);
}

let calls: Promise<unknown> = Promise.resolve();

/**
 * Calls the line's `notify` command for the stop that the run is at, unless that has been done. Calls go one at a time,
 * and none throws. Resolves to whether the stop is settled: it is not if another process is seeing to it.
 */
export function notify(run: Stopped, observer: Observer): Promise<boolean> {
  const call = callFor(run);
  if (!call) return Promise.resolve(true);
  const made = calls
    .then(() => !observer.signal.aborted && callOnce(call, observer))
    .catch((error) => {
      observer.notice(`\`notify\` could not be called for run ${call.standing.run}. ${describeError(error)}`);
      return false;
    });
  calls = made;
  return made;
}

/** Resolves when the calls asked for so far have ended. */
export const notifyingEnded = (): Promise<unknown> => calls;

function callFor(run: Stopped): Call | undefined {
  if (!existsSync(stopsFolder(run.folder)) || isDeliveryMissed(run)) return undefined;
  const command = currentConfig(run.line, run.bundle)?.notify;
  const standing = standingAtRest(run);
  const identity = identityOf(run.state, standing);
  if (!command || !identity) return undefined;
  const folder = join(stopsFolder(run.folder), `${standing.state}-${sha256(JSON.stringify(identity)).slice(0, 12)}`);
  return existsSync(doneMark(folder)) ? undefined : { line: run.line, command, standing, folder };
}

async function callOnce(call: Call, observer: Observer): Promise<boolean> {
  const letGo = claim(call.folder, () => false);
  if (!letGo) return false;
  try {
    if (existsSync(doneMark(call.folder))) return true;
    const failure = await runCommand(call, observer.signal);
    if (failure) observer.notice(`\`notify\` ${failure}\nRun ${call.standing.run} is not affected.`);
    writeFileSync(doneMark(call.folder), '');
    return true;
  } finally {
    letGo();
  }
}

/** Returns how it failed, if it did. Throws if an interrupt cut it short, so that the stop is still owed. */
async function runCommand({ line, command, standing, folder }: Call, interrupt: AbortSignal) {
  const input = join(folder, 'run.json');
  writeFileSync(input, `${JSON.stringify(masked({ ...standing, line: line.folder }))}\n`);
  const stop = new AbortController();
  const tooLong = new ExpectedError(`was stopped after ${LONGEST_MS / 1000} s.`);
  const timers = [setTimeout(() => stop.abort(tooLong), LONGEST_MS)];
  const windDown = () => timers.push(setTimeout(() => stop.abort(interrupt.reason), AFTER_INTERRUPT_MS));
  interrupt.addEventListener('abort', windDown);
  try {
    const { exitCode, how, output } = await runProcess({
      command: ['bash', '--norc', '-c', command],
      cwd: line.folder,
      env: { ...operatorEnvironment(), DF_LINE: line.folder, DF_RUN: standing.run, DF_STATE: standing.state },
      input,
      log: join(folder, 'output.log'),
      signal: stop.signal,
      groups: ownGroups(line.processes),
    });
    return exitCode === 0 ? undefined : `${how}. ${output.slice(-1000)}`.trimEnd();
  } catch (error) {
    if (error === tooLong) return tooLong.message;
    throw error;
  } finally {
    interrupt.removeEventListener('abort', windDown);
    for (const timer of timers) clearTimeout(timer);
  }
}
