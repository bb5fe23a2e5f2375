import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasRoom } from '../../system/disk.ts';
import { remove } from '../../system/files.ts';
import type { Line } from './folders.ts';
import { stateFolderOf } from './other-lines.ts';

// `clean` must claim a thing before it frees it, and a claim is a file. A disk may be out of blocks, or of inodes.
const FILES = 8;
const FILE_BYTES = 4096;

const reserveOf = (line: Line) => join(stateFolderOf(line), 'reserve');

/** Holds back the room that `clean` needs to work on a full disk. */
export function keepReserve(line: Line): void {
  const folder = reserveOf(line);
  if (existsSync(folder) || !hasRoom(folder)) return;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (let file = 0; file < FILES; file++) writeFileSync(join(folder, String(file)), randomBytes(FILE_BYTES));
}

/** Gives that room to `work`, if there is no other. */
export async function withReserve<T>(line: Line, work: () => Promise<T>): Promise<T> {
  if (hasRoom(line.runs)) return work();
  remove(reserveOf(line));
  try {
    return await work();
  } finally {
    keepReserve(line);
  }
}
