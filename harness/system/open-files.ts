import { lstatSync, readdirSync, readlinkSync } from 'node:fs';

const WRITABLE = 0o200;

/** A process may end, close a file or be another user's. */
function ifVisible<T>(look: () => T[]): T[] {
  try {
    return look();
  } catch {
    return [];
  }
}

/** The files that some process has open for writing, where /proc can tell. */
export function filesBeingWritten(): Set<string> {
  const links = ifVisible(() => readdirSync('/proc'))
    .filter(Number)
    .flatMap((pid) => ifVisible(() => readdirSync(`/proc/${pid}/fd`).map((number) => `/proc/${pid}/fd/${number}`)));
  return new Set(
    links.flatMap((link) => ifVisible(() => (lstatSync(link).mode & WRITABLE ? [readlinkSync(link)] : []))),
  );
}
