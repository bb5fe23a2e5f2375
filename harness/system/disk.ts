import { existsSync, statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import { DiskFull, NO_ROOM } from './errors.ts';

const MIB = 2 ** 20;
const LEAST_BYTES = MIB;
const LEAST_FILES = 64;
/** A tool that runs out of room often removes what it had written, and so frees this much again. */
const SCANT_BYTES = 1024 * MIB;

export function hasRoom(path: string, bytes = LEAST_BYTES): boolean {
  if (!existsSync(path)) return hasRoom(dirname(path), bytes);
  const { bsize, blocks, bavail, bfree, files, ffree } = statfsSync(path);
  const free = process.getuid?.() === 0 ? bfree : bavail;
  // A file system with no limit reports none of either.
  return (blocks === 0 || free * bsize >= bytes) && (files === 0 || ffree >= LEAST_FILES);
}

/** Throws if the disk of one of `paths` is full, or is nearly so and `output` complains of it. */
export function requireRoom(paths: string[], output = ''): void {
  const full = paths.find((path) => !hasRoom(path, NO_ROOM.test(output) ? SCANT_BYTES : LEAST_BYTES));
  if (full) throw new DiskFull(full);
}
