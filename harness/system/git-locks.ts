import { lstatSync, rmSync } from 'node:fs';

/** Git holds a lock for milliseconds. One that is older than this was left by a git that died. */
export const LOCK_PATIENCE_MS = 5000;

const ENGINES_REF = /\/refs\/(heads\/factory(-run)?\/|dark-factory\/|notes\/(fetched\/)?dark-factory\.lock$)/;

/** The lock file that made git give up, if one did. */
export const lockIn = (stderr: string): string | undefined =>
  /Unable to create '(.+\.lock)': File exists/.exec(stderr)?.[1];

/** Removes a dead git's lock on a ref that only the engine writes. Every other lock is the operator's to remove. */
export function removeIfAbandoned(lock: string): boolean {
  const stats = ENGINES_REF.test(lock) ? lstatSync(lock, { throwIfNoEntry: false }) : undefined;
  // After a power cut the clock may be behind.
  if (!stats || Math.abs(Date.now() - stats.mtimeMs) < LOCK_PATIENCE_MS) return false;
  rmSync(lock, { force: true });
  return true;
}
