import { constants, cpSync, existsSync, lstatSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { Checkout } from '../../system/checkout.ts';
import { makeFolder, makeWritable, remove } from '../../system/files.ts';
import { isAncestor } from '../../system/repository.ts';
import { canOverlay } from '../../system/sandbox/overlay-trial.ts';
import { namesIn } from '../../system/sandbox/paths.ts';
import type { Line } from '../line/folders.ts';
import type { Site } from '../line/site.ts';

/** A checkout's caches, from the top down. The user's own lie below these. A process writes only to the first. */
export const layersOf = (line: Line, home: string) => ({
  /** What has been written since the checkout was last prepared. */
  own: join(home, 'caches', 'own'),
  /** What a candidate's own `setup` downloaded. */
  installed: join(home, 'caches', 'installed'),
  /** What was downloaded and built for code that the operator already has. */
  shared: join(line.caches, 'shared'),
});

const COPY = { recursive: true, force: false, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };

/** Removes the folders that hold only the engine's links to settings, as each would cost every later command an overlay. */
function holdsDownloads(own: string): boolean {
  const isDownload = (path: string) => existsSync(path) && !lstatSync(path).isSymbolicLink();
  for (const folder of namesIn(own).map((name) => join(own, name)))
    if (!namesIn(folder).some((name) => isDownload(join(folder, name)))) remove(folder);
  return namesIn(own).some((name) => name !== 'tmp');
}

/** Forgets what one candidate's code wrote, before the checkout serves another. Without overlays, that waits for `setup`. */
export function dropCaches({ line }: Site, { home }: Checkout, isSetupDue = false): void {
  const { own, installed } = layersOf(line, home);
  if (isSetupDue) remove(installed);
  if (isSetupDue || (existsSync(own) && canOverlay(line.caches))) remove(own);
}

/** Without overlays, a checkout's caches start as a copy of the line's. */
export function seedCaches(line: Line, home: string): void {
  const { own, shared } = layersOf(line, home);
  if (!existsSync(own) && existsSync(shared) && !canOverlay(line.caches)) cpSync(shared, own, COPY);
}

/** Keeps what `setup` has just downloaded: for the whole line if `commit` is the operator's, or else for this checkout. */
export async function keepDownloads(site: Site, checkout: Checkout, commit: string): Promise<void> {
  const { own, installed, shared } = layersOf(site.line, checkout.home);
  if (!holdsDownloads(own)) return;
  const isOverlaid = canOverlay(site.line.caches);
  if (!(await isOperators(site, commit))) {
    if (isOverlaid) renameSync(own, installed);
  } else if (isOverlaid) moveInto(shared, own);
  else moveInto(shared, copyOf(own));
}

/** Call it when nothing but `commit`'s own commands has run since `prepare`. Later checkouts start with what they fetched and built. */
export async function shareCaches(site: Site, checkout: Checkout, commit: string): Promise<void> {
  const { own, installed, shared } = layersOf(site.line, checkout.home);
  if (existsSync(installed) || !holdsDownloads(own) || !canOverlay(site.line.caches)) return;
  if (await isOperators(site, commit)) moveInto(shared, own);
}

const isOperators = ({ repository, config }: Site, commit: string) =>
  isAncestor(repository, commit, config.base ? `refs/heads/${config.base}` : 'HEAD');

function copyOf(folder: string): string {
  remove(`${folder}-copy`);
  cpSync(folder, `${folder}-copy`, {
    ...COPY,
    filter: (path) => !/^(tmp|gradle-daemons)$/.test(path.slice(folder.length + 1)),
  });
  return `${folder}-copy`;
}

function moveInto(target: string, source: string): void {
  makeWritable(source);
  merge(makeFolder(target), source);
  remove(source);
}

/** Whole folders move in one step, so a process that is using `target` never sees half a package. */
function merge(target: string, source: string): void {
  for (const entry of readdirSync(source, { withFileTypes: true })) {
    const [from, to] = [join(source, entry.name), join(target, entry.name)];
    const isFolder = () => lstatSync(to, { throwIfNoEntry: false })?.isDirectory();
    try {
      if (!isFolder()) renameSync(from, to);
    } catch {
      // Another run got there first, or the two disagree. A cache can do without either.
    }
    if (entry.isDirectory() && existsSync(from) && isFolder()) merge(to, from);
  }
}
