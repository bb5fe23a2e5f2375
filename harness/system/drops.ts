import { isUtf8 } from 'node:buffer';
import { lstatSync, lutimesSync, readFileSync, renameSync, rmSync, type Stats } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { codeOf } from './errors.ts';
import { listFolder, makeFolder, readText, writeWhole } from './files.ts';
import { sha256 } from './text.ts';

export const MAX_DOCUMENT_BYTES = 1024 * 1024;
const LONGEST_NAME_BYTES = 255;
const FILED = 'read';
const REASON = '.rejected.txt';
/** Swap files, locks and backups, and what file managers leave. */
const LEFTOVER = /^[.#~]|~$|\.(sw[a-p]|bak|orig)$|___jb_old___$|^(thumbs\.db|desktop\.ini)$/i;

/** Why a file cannot be read as a document, if so. */
export function unreadable(path: string): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return 'it does not exist';
  if (!stats.isFile()) {
    const kind = stats.isSymbolicLink() ? 'a symbolic link' : stats.isDirectory() ? 'a folder' : 'a pipe or device';
    return `it is ${kind}, not a regular file. Write the text itself there`;
  }
  if (stats.size > MAX_DOCUMENT_BYTES) return `it has ${stats.size} bytes, and the limit is 1 MiB`;
  const bytes = readFileSync(path);
  return isUtf8(bytes) && !bytes.includes(0) ? undefined : 'it is not UTF-8 text. Save it as UTF-8';
}

/** Differs once a file has been written to or replaced. */
export const stampOf = ({ ino, size, mtimeMs, birthtimeMs }: Stats): string =>
  `${ino} ${size} ${mtimeMs} ${birthtimeMs}`;

export function readStamp(stamp: string): { inode: number; writtenAt: number } {
  const [inode = 0, , writtenAt = 0] = stamp.split(' ').map(Number);
  return { inode, writtenAt };
}

export function stampAt(path: string): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats && stampOf(stats);
}

/** Only these are certain to be reasons, and not somebody's own files. */
export const isReasonForDocument = (name: string): boolean => /\.\w+\.rejected\.txt$/.test(name);

const isReason = (name: string): boolean => name.toLowerCase().endsWith(REASON);

export const isDrop = (name: string): boolean => name !== FILED && !isReason(name) && !LEFTOVER.test(name);

/** The paths of what has been dropped in `folder`. */
export const listDrops = (folder: string): string[] =>
  listFolder(folder)
    .filter(isDrop)
    .map((name) => join(folder, name));

/** `start + end`, cut short if a file cannot have so long a name. A hash keeps two such names apart. */
function fitted(start: string, end: string): string {
  if (Buffer.byteLength(start + end) <= LONGEST_NAME_BYTES) return start + end;
  const tail = `-${sha256(start).slice(0, 8)}${end}`;
  const room = new Uint8Array(LONGEST_NAME_BYTES - Buffer.byteLength(tail));
  return start.slice(0, new TextEncoder().encodeInto(start, room).read) + tail;
}

export const reasonFile = (path: string): string => join(dirname(path), fitted(basename(path), REASON));

export const whyRejected = (path: string): string | undefined =>
  unreadable(reasonFile(path)) ? undefined : readText(reasonFile(path)).trim();

/** Leaves the drop where its author can correct it, with the reason beside it. That file's date keeps its place. */
export function rejectDrop(path: string, why: string, arrivedAt: number): void {
  if (whyRejected(path) === why.trim()) return;
  writeWhole(reasonFile(path), `${why}\n`);
  lutimesSync(reasonFile(path), new Date(), arrivedAt / 1000);
}

/** Moves a drop that has been dealt with into `read/`, and returns where it now is. */
export function fileDrop(path: string, prefix: string): string {
  const name = fitted(`${prefix}-${basename(path, extname(path))}`, extname(path));
  const filed = join(makeFolder(join(dirname(path), FILED)), name);
  rmSync(reasonFile(path), { force: true });
  renameSync(path, filed);
  try {
    // If it is moved back, it is then a new drop.
    lutimesSync(filed, new Date(), new Date());
  } catch (error) {
    if (codeOf(error) !== 'EPERM') throw error;
  }
  return filed;
}
