import { lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname } from 'node:path';

const WRITABLE = 0o200;

/** A process may end, close a file or be another user's. */
function ifVisible<T>(look: () => T[]): T[] {
  try {
    return look();
  } catch {
    return [];
  }
}

/** The names of the files in `folder` that some process has open for writing, where /proc can tell. */
export function filesBeingWritten(folder: string): Set<string> {
  const real = realpathSync(folder);
  const nameIfWritten = (link: string) => {
    const path = readlinkSync(link);
    return dirname(path) === real && lstatSync(link).mode & WRITABLE ? [basename(path)] : [];
  };
  const links = ifVisible(() => readdirSync('/proc'))
    .filter(Number)
    .flatMap((pid) => ifVisible(() => readdirSync(`/proc/${pid}/fd`).map((number) => `/proc/${pid}/fd/${number}`)));
  return new Set(links.flatMap((link) => ifVisible(() => nameIfWritten(link))));
}
