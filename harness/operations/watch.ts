import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { goalInboxOf } from '../agents/inbox.ts';
import { splitFrontMatter } from '../artifacts/front-matter.ts';
import { MalformedError } from '../artifacts/malformed.ts';
import { nearMiss } from '../artifacts/near-miss.ts';
import { configIn } from '../engine/line/bundle.ts';
import { readSources } from '../engine/line/files.ts';
import { findLine, type Line } from '../engine/line/folders.ts';
import { readMail } from '../engine/mail.ts';
import { Run } from '../engine/run.ts';
import { hasStarted, type RunRecord, readRun, runFolder, runNumbers } from '../engine/runs.ts';
import { requireSandbox } from '../engine/sandbox/require.ts';
import { type Drop, fileDrop, listDrops, readDrops, rejectDrop } from '../system/drops.ts';
import { ExpectedError } from '../system/errors.ts';
import { makeIgnoredFolder } from '../system/files.ts';
import { FolderWatch } from '../system/folder-watch.ts';
import { tryLock } from '../system/lock.ts';
import { activeFrames, deadlineOf, isOver } from '../workflow/state.ts';
import { carryOn, closing, unpark } from './carry-on.ts';
import { inLine, operation, type Surface } from './operation.ts';
import { standingOf } from './standing.ts';
import { beginRun } from './start/begin.ts';
import { planRun } from './start/plan.ts';

export default operation(inLine, async (input, given) => {
  const surface = { ...given, operator: undefined };
  const line = findLine(surface.cwd, input.line);
  // A line that is broken now may be mended while it is watched.
  const { config } = configIn(readSources(line.folder).files);
  if (config) await requireSandbox({ line, config });
  const inbox = goalInboxOf(line.folder);
  const release = await tryLock(join(line.runs, 'watch'), () => undefined);
  if (!release) throw new ExpectedError('Another `dark-factory watch` is already serving this line.');
  const watch = new FolderWatch();
  const finished = new Set<number>();
  const started: string[] = [];
  surface.signal.addEventListener('abort', watch.nudge);
  surface.notice(`Watching ${inbox} for goals, and this line's runs for answers. Ctrl-C stops.`);
  try {
    while (!surface.signal.aborted) {
      const folders = [makeIgnoredFolder(inbox), ...(await serveRuns(line, finished, surface))];
      for (const drop of await readDrops(inbox, /\.(md|txt)$/i)) {
        const run = surface.signal.aborted ? undefined : await startFrom(line, drop, surface);
        if (!run) continue;
        started.push(run.id);
        surface.onStanding(await closing(run, () => carryOn(run, surface, false)));
        watch.nudge();
        // Other goals may have changed meanwhile, and earlier runs may have their answers.
        break;
      }
      await watch.wait(folders);
    }
    return { started };
  } finally {
    release();
    await watch.close();
  }
});

async function startFrom(line: Line, { path, text }: Drop, surface: Surface): Promise<Run | undefined> {
  try {
    const { data, body } = splitFrontMatter(text);
    const stray = Object.keys(data ?? {}).find((key) => nearMiss(key, ['workflow']));
    if (stray) throw new MalformedError(`Its front matter has "${stray}". Did you mean "workflow"?`);
    const workflow = typeof data?.workflow === 'string' ? data.workflow : undefined;
    const run = await beginRun(await planRun(line, { goal: workflow ? body : text, workflow }, surface.cwd), surface);
    fileDrop(path, run.id);
    return run;
  } catch (error) {
    if (!(error instanceof ExpectedError || error instanceof MalformedError)) throw error;
    if (rejectDrop(path, error.message)) surface.notice(`${path} started no run: ${error.message}`);
    return undefined;
  }
}

/** Carries on each unowned run that can move, oldest first. Returns the folders where answers are awaited. */
async function serveRuns(line: Line, finished: Set<number>, surface: Surface): Promise<string[]> {
  const awaited: string[] = [];
  for (const number of runNumbers(line).reverse()) {
    const folder = runFolder(line, number);
    if (finished.has(number) || !hasStarted(folder) || surface.signal.aborted) continue;
    try {
      const record = readRun(line, folder);
      if (isOver(record.state)) finished.add(number);
      awaited.push(...standingOf(record).waiting.flatMap((one) => (one.kind === 'inbox' ? one.answerIn : [])));
      const run = mayMove(record) && (await Run.open(line, folder, surface));
      if (!run) continue;
      await closing(run, async () => {
        if (!run.state.parked) unpark(run);
        const standing = await carryOn(run, surface, false);
        if (run.ledger.head().size > record.entries.length) surface.onStanding(standing);
      });
    } catch (error) {
      // One damaged run must not stop the others being served.
      if (!(error instanceof ExpectedError)) throw error;
      surface.notice(error.message);
    }
  }
  return awaited;
}

function mayMove(record: RunRecord): boolean {
  const { state, waiting, retryAt } = standingOf(record);
  if (record.owner || state !== 'waiting') return state === 'interrupted';
  const hasNews = (one: (typeof waiting)[number]) =>
    one.kind === 'inbox' && (!existsSync(one.path) || listDrops(one.answerIn).length > 0);
  const isLate = activeFrames(record.state.root).some((frame) => deadlineOf(frame) <= Date.now());
  const isReset = retryAt !== null && Date.parse(retryAt) <= Date.now();
  return isLate || isReset || waiting.some(hasNews) || readMail(record.folder).length > 0;
}
