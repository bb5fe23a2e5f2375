import { lstatSync, readlinkSync } from 'node:fs';
import { listFolder } from './files.ts';

const WRITABLE = 0o200;

/** The files that some process has open for writing, where /proc can tell. */
export function filesBeingWritten(): Set<string> {
  const paths = new Set<string>();
  for (const pid of listFolder('/proc').filter(Number)) {
    try {
      for (const link of listFolder(`/proc/${pid}/fd`).map((descriptor) => `/proc/${pid}/fd/${descriptor}`)) {
        if ((lstatSync(link, { throwIfNoEntry: false })?.mode ?? 0) & WRITABLE) paths.add(readlinkSync(link));
      }
    } catch {
      // It has ended, or is another user's.
    }
  }
  return paths;
}
