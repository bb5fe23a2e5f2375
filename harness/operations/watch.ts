import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { currentConfig } from '../engine/line/current.ts';
import { findLine } from '../engine/line/folders.ts';
import { tellOfMove } from '../engine/line/other-lines.ts';
import { requireSandbox } from '../engine/sandbox/require.ts';
import { describeError, ExpectedError } from '../system/errors.ts';
import { FolderWatch } from '../system/folder-watch.ts';
import { refusalBy, tryLock } from '../system/lock.ts';
import { notifyingEnded } from './notify.ts';
import { inLine, operation, type Surface } from './operation.ts';
import { GoalQueue } from './watch/goal-queue.ts';
import { RunBoard } from './watch/run-board.ts';
import { TakenGoals } from './watch/taken-goals.ts';

const AFTER_FAILURE_MS = 1000;

export default operation(inLine, async (input, given) => {
  const line = findLine(given.cwd, input.line);
  tellOfMove(line, given);
  // A line that is broken now may be mended while it is watched.
  const config = currentConfig(line);
  if (config) await requireSandbox({ line, config });
  const lock = join(line.runs, 'watch');
  const lost = new AbortController();
  const release = await tryLock(lock, () =>
    lost.abort(
      new ExpectedError(
        '`watch` has stopped: one on another machine took this line over, or its state folder was removed.',
      ),
    ),
  );
  if (!release)
    throw new ExpectedError(`Another \`dark-factory watch\` is already serving this line: ${refusalBy(lock)}`);

  const surface = { ...given, signal: AbortSignal.any([given.signal, lost.signal]), operator: undefined };
  const [forRuns, forGoals] = [new FolderWatch(), new FolderWatch()];
  const taken = new TakenGoals(line, surface);
  const goals = new GoalQueue(line, surface, taken);
  const runs = new RunBoard(line, surface, { onFirstSight: (start) => taken.note(start), onChange });
  const started: string[] = [];

  function onChange(): void {
    forRuns.nudge();
    forGoals.nudge();
  }

  async function serveGoals(): Promise<number> {
    // Until every ledger has been seen, a drop that has had its run cannot be told from a new one.
    runs.survey();
    await taken.review((number) => runs.isOver(number));
    const hold = runs.whyGoalsWait();
    if (hold) surface.notice(`New goals stay in the inbox while ${hold}.`);
    const run = !hold && runs.isIdle() && (await goals.startNext());
    if (run) {
      started.push(run.id);
      runs.adopt(run);
      forGoals.nudge();
    }
    return taken.inbox.settlesAt;
  }

  surface.notice(`Watching ${taken.inbox.folder} for goals, and this line's runs for answers. Ctrl-C stops.`);
  try {
    await Promise.all([
      keepServing(
        surface,
        forRuns,
        () => runs.serve(),
        () => runs.answerFolders(),
      ),
      keepServing(surface, forGoals, serveGoals, () => [taken.inbox.folder]),
    ]);
    await runs.stopped();
    await notifyingEnded();
  } finally {
    release();
  }
  lost.signal.throwIfAborted();
  return { started };
});

/** Calls `serve` at each change in `folders`, and at the time that it returns, whatever goes wrong. */
async function keepServing(
  { signal, notice }: Surface,
  watch: FolderWatch,
  serve: () => number | Promise<number>,
  folders: () => string[],
): Promise<void> {
  signal.addEventListener('abort', watch.nudge);
  while (!signal.aborted) {
    let againAt = Number.POSITIVE_INFINITY;
    try {
      againAt = await serve();
    } catch (error) {
      if (!signal.aborted) notice(describeError(error));
      // The failure may itself stir the folder.
      await sleep(AFTER_FAILURE_MS, undefined, { signal }).catch(() => undefined);
    }
    watch.watch(folders());
    await watch.wait(folders(), againAt - Date.now());
  }
  await watch.close();
}
