import { lstatSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, remove } from './files.ts';

const BLOCK_BYTES = 512;

export const isFolder = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

export const pathsIn = (folder: string): string[] => listFolder(folder).map((name) => join(folder, name));

/** The room that `path` takes on disk, less what is in `apart`. It follows no link. */
export function sizeOf(path: string, apart?: ReadonlySet<string>): number {
  if (apart?.has(path)) return 0;
  try {
    const stats = lstatSync(path);
    const inner = stats.isDirectory() ? readdirSync(path) : [];
    return inner.reduce((sum, name) => sum + sizeOf(join(path, name), apart), stats.blocks * BLOCK_BYTES);
  } catch {
    // It is not there, went meanwhile, or may not be read.
    return 0;
  }
}

const TRASH = '.trash';

export const trashOf = (path: string): string => path + TRASH;

export const isTrash = (name: string): boolean => name.endsWith(TRASH);

/** Takes `path` out of use in one step. Returns where it now lies. */
export function moveToTrash(path: string): string {
  remove(trashOf(path));
  if (lstatSync(path, { throwIfNoEntry: false })) renameSync(path, trashOf(path));
  return trashOf(path);
}

/** After a crash, what is left of `path` cannot be taken for the whole of it. */
export const removeWhole = (path: string): void => remove(moveToTrash(path));
