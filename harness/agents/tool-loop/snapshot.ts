import { lstat, readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

const MAX_FILE_BYTES = 2_000_000;
const DEPENDENCY_FOLDERS = new Set(['node_modules', 'bower_components', '__pycache__', '.venv', '.tox', '.gradle']);
// Virtual environments and build caches (Cargo's target/) have no fixed name, but each marks itself.
const DEPENDENCY_MARKERS = new Set(['pyvenv.cfg', 'CACHEDIR.TAG']);

const isGit = (name: string) => name.toLowerCase() === '.git';

/** The real path of a snapshot's folder, which the other functions here take as `root`. */
export async function openSnapshot(folder: string): Promise<string> {
  const stats = await stat(folder).catch(() => undefined);
  if (!isAbsolute(folder) || !stats?.isDirectory()) {
    throw new Error(`The snapshot "${folder}" is not a folder. Give the absolute path of a checkout.`);
  }
  return realpath(folder);
}

/** Resolves a path that the model chose, refusing whatever lies outside the snapshot or in `.git`. */
export async function confine(root: string, path: string, { mayBeNew = false } = {}): Promise<string> {
  const check = (candidate: string) => {
    const parts = relative(root, candidate).split(sep);
    if (parts[0] === '..' || parts.some(isGit)) {
      throw new Error(`${path} is outside the snapshot. Give a path relative to the repository's root.`);
    }
    return candidate;
  };
  const follow = (candidate: string): Promise<string> =>
    realpath(candidate).catch(async () => {
      // Writing through a link to nothing would create its target, wherever that is.
      if (!mayBeNew || (await lstat(candidate).catch(() => undefined))) throw new Error(`${path} does not exist.`);
      return join(await follow(dirname(candidate)), basename(candidate));
    });
  return check(await follow(check(resolve(root, path))));
}

/** A text file's lines, or undefined for anything else: a folder, a pipe, a binary or a huge file. */
export async function readLines(file: string): Promise<string[] | undefined> {
  const stats = await stat(file);
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return undefined;
  const bytes = await readFile(file);
  if (bytes.includes(0)) return undefined;
  const lines = bytes.toString().split(/\r?\n/);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

export async function listFolder(folder: string) {
  const entries = await readdir(folder, { withFileTypes: true });
  return entries
    .filter(({ name }) => !isGit(name) && !DEPENDENCY_FOLDERS.has(name))
    .sort((a, b) => a.name.localeCompare(b.name));
}

/** The files at or under `start`. Symbolic links are not followed, so a walk stays where it began. */
export async function* walkFiles(start: string, nested = false): AsyncGenerator<string> {
  if (!(await stat(start)).isDirectory()) return yield start;
  const entries = await listFolder(start);
  if (nested && entries.some(({ name }) => DEPENDENCY_MARKERS.has(name))) return;
  for (const entry of entries) {
    if (entry.isDirectory()) yield* walkFiles(join(start, entry.name), true);
    else if (entry.isFile()) yield join(start, entry.name);
  }
}
