import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { currentConfig } from '../engine/line/current.ts';
import { findLine, type Line } from '../engine/line/folders.ts';
import { tellOfMove } from '../engine/line/other-lines.ts';
import { watchLock } from '../engine/runs.ts';
import { requireSandbox } from '../engine/sandbox/require.ts';
import { describeError, ExpectedError } from '../system/errors.ts';
import { FolderWatch } from '../system/folder-watch.ts';
import { refusalBy, tryLock } from '../system/lock.ts';
import { notifyingEnded } from './notify.ts';
import { inLine, operation, type Surface } from './operation.ts';
import { GoalQueue } from './watch/goal-queue.ts';
import { whyGoalsWait } from './watch/holds.ts';
import { RunBoard } from './watch/run-board.ts';
import { RunDriver } from './watch/run-driver.ts';
import { TakenGoals } from './watch/taken-goals.ts';

const AFTER_FAILURE_MS = 1000;

export default operation(inLine, async (input, given) => {
  const line = findLine(given.cwd, input.line);
  tellOfMove(line, given);
  // A line that is broken now may be mended while it is watched.
  const config = currentConfig(line);
  if (config) await requireSandbox({ line, config });
  const { lost, release } = await takeLine(line);
  const surface = { ...given, signal: AbortSignal.any([given.signal, lost]), operator: undefined };
  const [forRuns, forGoals] = [new FolderWatch(), new FolderWatch()];
  const taken = new TakenGoals(line, surface);
  const goals = new GoalQueue(line, surface, taken);
  const board = new RunBoard(line, surface, (start) => taken.note(start));
  const driver = new RunDriver(board, surface, () => {
    forRuns.nudge();
    forGoals.nudge();
  });
  const started: string[] = [];
  const serveRuns = () => driver.serve();

  async function serveGoals(): Promise<number> {
    // Until every ledger has been seen, a drop that has had its run cannot be told from a new one.
    board.survey();
    await taken.review(board.isFinished);
    const hold = whyGoalsWait(board);
    if (hold) surface.notice(`New goals stay in the inbox while ${hold}.`);
    // Earlier work comes first, so that a goal starts from what the last one delivered.
    const run = !hold && driver.isIdle() && (await goals.startNext());
    if (run) {
      started.push(run.id);
      driver.adopt(run);
      forGoals.nudge();
    }
    return taken.inbox.settlesAt;
  }

  surface.notice(`Watching ${taken.inbox.folder} for goals, and this line's runs for answers. Ctrl-C stops.`);
  try {
    await Promise.all([
      keepServing(line, surface, forRuns, serveRuns, () => [...board.inboxes.keys()]),
      keepServing(line, surface, forGoals, serveGoals, () => [taken.inbox.folder]),
    ]);
    await driver.stopped();
    await notifyingEnded();
  } finally {
    release();
  }
  lost.throwIfAborted();
  return { started };
});

async function takeLine(line: Line): Promise<{ lost: AbortSignal; release(): void }> {
  const lock = watchLock(line);
  const lost = new AbortController();
  const why = '`watch` has stopped: one on another machine took this line over, or its state folder was removed.';
  const release = await tryLock(lock, () => lost.abort(new ExpectedError(why)));
  if (release) return { lost: lost.signal, release };
  throw new ExpectedError(`Another \`dark-factory watch\` is already serving this line: ${refusalBy(lock)}`);
}

/** Calls `serve` at each change in `folders`, and at the time that it returns, whatever goes wrong. */
async function keepServing(
  line: Line,
  { signal, notice }: Surface,
  watch: FolderWatch,
  serve: () => number | Promise<number>,
  folders: () => string[],
): Promise<void> {
  signal.addEventListener('abort', watch.nudge);
  watch.watch(folders());
  while (!signal.aborted) {
    let againAt = Number.POSITIVE_INFINITY;
    try {
      // Making its inboxes again would put a hollow folder in the way of the project's return.
      if (existsSync(line.folder)) againAt = await serve();
      else notice(`${line.folder} is gone, so nothing is served. Put it back, or start \`watch\` where it now is.`);
    } catch (error) {
      if (!signal.aborted) notice(describeError(error));
      // The failure may itself stir the folder.
      await sleep(AFTER_FAILURE_MS, undefined, { signal }).catch(() => undefined);
    }
    await watch.wait(folders(), againAt - Date.now());
  }
  await watch.close();
}
