import { isUtf8 } from 'node:buffer';
import { existsSync, lstatSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { listFolder, makeFolder, readText, writeWhole } from './files.ts';
import { filesBeingWritten } from './open-files.ts';

export const MAX_DOCUMENT_BYTES = 1024 * 1024;
const SETTLE_MS = 200;

export interface Drop {
  path: string;
  text: string;
}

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

const changedAt = (path: string) => lstatSync(path, { throwIfNoEntry: false })?.mtimeMs;

/** The paths of the documents in `folder`. Editors' own files are passed over. */
export const listDrops = (folder: string, extensions = /\.md$/i): string[] =>
  listFolder(folder)
    .filter((name) => extensions.test(name) && !/^[.#~]|\.rejected\.txt$/.test(name))
    .map((name) => join(folder, name));

/** The documents whose writers have stopped, oldest first. */
export async function readDrops(folder: string, extensions?: RegExp): Promise<Drop[]> {
  const found = listDrops(folder, extensions)
    .map((path) => ({ path, at: changedAt(path) ?? 0 }))
    .sort((a, b) => a.at - b.at);
  const youngest = Date.now() - (found.at(-1)?.at ?? 0);
  if (youngest < SETTLE_MS) await sleep(Math.min(SETTLE_MS, SETTLE_MS - youngest));
  const open = found.length > 0 ? filesBeingWritten() : undefined;
  return found
    .filter(({ path, at }) => changedAt(path) === at && !open?.has(path))
    .flatMap(({ path }) => {
      const why = unreadable(path);
      if (why) rejectDrop(path, `It was not read: ${why}.`);
      return why ? [] : [{ path, text: readText(path) }];
    });
}

const reasonFile = (path: string) => `${path}.rejected.txt`;

export const whyRejected = (path: string): string | undefined =>
  existsSync(reasonFile(path)) ? readText(reasonFile(path)).trim() : undefined;

/** Leaves the drop where its author can correct it, with the reason beside it. True if the reason is new. */
export function rejectDrop(path: string, why: string): boolean {
  const isNew = whyRejected(path) !== why.trim();
  if (isNew) writeWhole(reasonFile(path), `${why}\n`);
  return isNew;
}

/** Moves a drop that has been dealt with into `read/`. */
export function fileDrop(path: string, prefix: string): void {
  rmSync(reasonFile(path), { force: true });
  if (existsSync(path)) renameSync(path, join(makeFolder(join(dirname(path), 'read')), `${prefix}-${basename(path)}`));
}
