import { cpSync, lstatSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { remove } from '../../system/files.ts';

const isFolder = (path: string) => lstatSync(path, { throwIfNoEntry: false })?.isDirectory();

/** Copies `source` to `path` in a checkout. A link that a candidate left on the way is replaced, never followed. */
export function copyIn(source: string, folder: string, path: string): void {
  for (const { index } of path.matchAll(/\//g)) {
    const above = join(folder, path.slice(0, index));
    if (!isFolder(above)) remove(above);
  }
  const clearWay = (from: string, to: string) => {
    if (!(isFolder(to) && statSync(from).isDirectory())) remove(to);
    return true;
  };
  cpSync(source, join(folder, path), { recursive: true, dereference: true, filter: clearWay });
}
