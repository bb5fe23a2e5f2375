import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { realPath } from './paths.ts';

export const IS_ROOT = process.getuid?.() === 0;

/** Each run brings folders of its own, and `watch` sees thousands of runs. */
const MOST_KNOWN = 200;
const passable = new Set<string>();

/**
 * The real path, if the sandbox can get there. Inside it, root cannot enter another user's private folder, such as the one
 * with a mail server's sockets. Nothing there needs a mask, and bwrap would fail to put one on.
 */
export function withinReach(path: string): string | undefined {
  const real = realPath(path);
  return real && IS_ROOT && !isPassable(dirname(real)) ? undefined : real;
}

function isPassable(folder: string): boolean {
  if (folder === '/' || passable.has(folder)) return true;
  if (passable.size >= MOST_KNOWN) passable.clear();
  const { uid = 0, gid = 0, mode = 0 } = statSync(folder, { throwIfNoEntry: false }) ?? {};
  const mayEnter = uid === 0 || mode & (process.getgroups?.().includes(gid) ? 0o010 : 0o001);
  if (mayEnter && isPassable(dirname(folder))) passable.add(folder);
  return passable.has(folder);
}
