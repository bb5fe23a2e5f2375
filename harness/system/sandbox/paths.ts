import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

export const isWithin = (path: string, folder: string): boolean =>
  path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/' || folder === '/');

// Confining one process asks for most paths twice. They are forgotten before the engine next waits for anything.
const found = new Map<string, string>();

/** Undefined if it is missing, or out of this user's reach. */
export function realPath(path: string): string | undefined {
  if (found.has(path) || !existsSync(path)) return found.get(path);
  if (found.size === 0) process.nextTick(() => found.clear());
  try {
    const real = realpathSync.native(path);
    found.set(path, real).set(real, real);
    return real;
  } catch {
    return undefined;
  }
}

/** None, if the folder is missing or out of this user's reach. */
export function namesIn(folder: string): string[] {
  try {
    // Throwing takes longer than asking.
    return existsSync(folder) ? readdirSync(folder) : [];
  } catch {
    return [];
  }
}

/** Where `path` is, or would be if it were made. */
export const placeOf = (path: string): string => realPath(path) ?? join(placeOf(dirname(path)), basename(path));

/** The links that are followed to reach `path`, which exists, each with its text. */
export function linksOnTheWay(path: string): [link: string, target: string][] {
  if (realPath(path) === path || dirname(path) === path) return [];
  const above = linksOnTheWay(dirname(path));
  const link = join(placeOf(dirname(path)), basename(path));
  if (!lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink()) return above;
  const target = readlinkSync(link);
  return [...above, [link, target], ...linksOnTheWay(resolve(dirname(link), target))];
}
