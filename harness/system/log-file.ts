import { appendFileSync, constants, lstatSync, openSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { listFolder } from './files.ts';
import { maskingInPlace } from './mask.ts';
import { LONGEST_SECRET } from './secrets/secret.ts';

const LONGEST_LOG_BYTES = 4 * 2 ** 30;
/** Each attempt of a runaway would otherwise leave the most that a log may hold. */
const KEPT_BYTES = 2 ** 24;
export const OVERLONG = 'it printed more than 4 GiB';

/** A file with this ending stands beside a log until that has been masked. */
const UNMASKED = '.unmasked';

/** In append mode, the caller can add lines of its own to the log. */
export function openLog(path: string): number {
  writeFileSync(path + UNMASKED, '');
  return openSync(path, constants.O_WRONLY | constants.O_CREAT | constants.O_TRUNC | constants.O_APPEND);
}

export const isOverlong = (path: string): boolean =>
  (lstatSync(path, { throwIfNoEntry: false })?.size ?? 0) > LONGEST_LOG_BYTES;

/** Masks the log of a process that has ended, while timers, mail and signals are still served. Returns whether it was cut. */
export async function finishLog(path: string): Promise<boolean> {
  const isCut = isOverlong(path);
  // A secret that the cut divides must be seen whole.
  if (isCut) truncateSync(path, KEPT_BYTES + LONGEST_SECRET);
  for (const _ of maskingInPlace(path)) await nextTurn();
  if (isCut) {
    truncateSync(path, KEPT_BYTES);
    appendFileSync(path, `\n[The rest is left out: ${OVERLONG}.]\n`);
  }
  rmSync(path + UNMASKED, { force: true });
  return isCut;
}

/** Finishes the logs in `folder` that a killed engine did not. End its orphans first. */
export async function maskUnfinishedLogs(folder: string): Promise<void> {
  for (const name of listFolder(folder)) {
    if (name.endsWith(UNMASKED)) await finishLog(join(folder, name.slice(0, -UNMASKED.length)));
  }
}
