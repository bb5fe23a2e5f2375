import { statSync } from 'node:fs';
import { join } from 'node:path';
import { claim, type Holder, holderOf } from './claim.ts';
import { remove } from './files.ts';

const STALE_MS = 20_000;

const heartbeatOf = (folder: string) => join(folder, 'heartbeat');

const isBeating = (folder: string) => () =>
  Date.now() - (statSync(heartbeatOf(folder), { throwIfNoEntry: false })?.mtimeMs ?? 0) < STALE_MS;

export const lockHolder = (folder: string): Holder | undefined => holderOf(folder, isBeating(folder));

/**
 * Takes the lock and returns its release, or undefined if it is held. The epoch claim picks the one winner;
 * proper-lockfile keeps the heartbeat that other hosts read, and calls `onLost` if one of them takes over.
 */
export async function tryLock(folder: string, onLost: () => void): Promise<(() => void) | undefined> {
  const { lockSync } = (await import('proper-lockfile')).default;
  const letGo = claim(folder, isBeating(folder));
  if (!letGo) return undefined;
  const lockfilePath = heartbeatOf(folder);
  remove(lockfilePath);
  let lost = false;
  const onCompromised = () => {
    lost = true;
    onLost();
  };
  const stopBeating = lockSync(folder, { lockfilePath, stale: STALE_MS, onCompromised });
  return () => {
    if (lost) return;
    stopBeating();
    letGo();
  };
}
