import { lstatSync } from 'node:fs';
import { basename } from 'node:path';
import { checkoutHolder, claimCheckout, contentsOf } from '../../engine/checkouts/pool.ts';
import { claimShared } from '../../engine/checkouts/shared-use.ts';
import type { Line } from '../../engine/line/folders.ts';
import { stateFolderOf, strandedLines } from '../../engine/line/other-lines.ts';
import { lockFolder, runFolder, runNumbers } from '../../engine/runs.ts';
import { layersOf } from '../../engine/sandbox/cache-layers.ts';
import { isFolder, moveToTrash, pathsIn, trashOf } from '../../system/disk-use.ts';
import { lockHolder } from '../../system/lock.ts';
import type { Kind, Sweep } from './sweep.ts';

/** A trial of an agent takes minutes at most, and nothing records whose it is. */
const LEFT_TRIAL_MS = 24 * 60 * 60_000;

/** Frees warm checkouts, downloads, lent history and test results. Those of another line are counted as `kind`. */
export function cleanRebuildable(sweep: Sweep, line = sweep.line, kind?: Kind): void {
  for (const home of pathsIn(line.checkouts).filter(isFolder)) {
    const release = sweep.dryRun ? undefined : claimCheckout(line, home);
    if (release || (sweep.dryRun && !checkoutHolder(home))) sweep.free(kind ?? 'checkouts', contentsOf(home));
    else sweep.keep({ kind: kind ?? 'checkouts', what: `Checkout ${basename(home)}`, why: 'in use', paths: [home] });
    release?.();
  }
  cleanShared(sweep, line, kind ?? 'caches');
}

function cleanShared(sweep: Sweep, line: Line, kind: Kind): void {
  const shared = [layersOf(line, '').shared, line.history, line.results];
  const trash = shared.map(trashOf);
  sweep.free(kind, trash);
  const paths = shared.filter(isFolder);
  if (paths.length === 0) return;
  const release = sweep.dryRun ? undefined : claimShared(line);
  const isFree = (sweep.dryRun || release) && !isBusy(line);
  try {
    // A run that is starting waits for the claim, so the slow part comes after it is let go.
    if (isFree && !sweep.dryRun) paths.forEach(moveToTrash);
  } finally {
    release?.();
  }
  if (isFree) sweep.free(kind, sweep.dryRun ? paths : trash);
  else sweep.keep({ kind, what: 'Downloads, history and test results', why: 'in use', paths });
}

const isBusy = (line: Line) =>
  runNumbers(line).some((number) => lockHolder(lockFolder(runFolder(line, number)))) ||
  pathsIn(line.checkouts).some((home) => isFolder(home) && checkoutHolder(home));

/** Frees the homes in which a `doctor` or an `init` that was killed had been trying an agent. */
export function cleanTrials(sweep: Sweep): void {
  const isOld = (path: string) =>
    Date.now() - (lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) > LEFT_TRIAL_MS;
  sweep.free(
    'agents',
    pathsIn(sweep.line.agents).filter((path) => basename(path).startsWith('trial-') && isOld(path)),
  );
}

/** No `clean` can be run in a project that is gone. It may only have moved, so its runs and their work stay. */
export function cleanStranded(sweep: Sweep): void {
  for (const { line, root } of strandedLines(sweep.line)) {
    const paths = [stateFolderOf(line)];
    sweep.places.stranded.push(...paths);
    cleanRebuildable(sweep, line, 'stranded');
    const why = `that project is gone. Move it back, or delete ${paths[0]}`;
    sweep.keep({ kind: 'stranded', what: `The runs of ${root}`, why, paths });
  }
}
