import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Message, post } from '../engine/mail.ts';
import { Run } from '../engine/run.ts';
import { lockFolder, type RunRecord, readRun } from '../engine/runs.ts';
import { ExpectedError } from '../system/errors.ts';
import { refusalBy } from '../system/lock.ts';
import { isSuspended } from '../system/process-identity.ts';
import { isOver } from '../workflow/state.ts';
import { closing } from './carry-on.ts';
import type { Surface } from './operation.ts';
import { type Standing, standingOf } from './standing.ts';

const PATIENCE_MS = 30_000;
const FOLLOW_MS = 200;

/** Gets a message to a run's one writer: the process that is driving it, or else this one, through `asWriter`. */
export async function send(
  record: RunRecord,
  message: Message,
  surface: Surface,
  asWriter: (run: Run) => Promise<Standing>,
) {
  const { line, folder, state } = record;
  if (isOver(state)) throw new ExpectedError(`Run ${state.start.run} is over: it is ${standingOf(record).state}.`);
  const path = post(folder, message);
  for (const until = Date.now() + PATIENCE_MS; Date.now() < until && !surface.signal.aborted; await sleep(25)) {
    const run = await Run.open(line, folder, surface);
    if (run) return closing(run, asWriter);
    if (!existsSync(path)) return standingOf(readRun(line, folder));
    if (record.owner && isSuspended(record.owner)) break;
  }
  throw new ExpectedError(
    `This is in the run's mail, and takes effect when it is read. The run is held by ${refusalBy(lockFolder(folder))}`,
  );
}

/** When another process carries the run on, `--wait` reports where that leads. */
export async function followIfAsked({ line, folder }: RunRecord, first: Standing, wait: boolean, { signal }: Surface) {
  let standing = first;
  while (wait && standing.state === 'running' && !signal.aborted) {
    await sleep(FOLLOW_MS);
    standing = standingOf(readRun(line, folder));
  }
  return standing;
}
