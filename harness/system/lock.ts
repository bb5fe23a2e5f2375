import { statSync } from 'node:fs';
import { join } from 'node:path';
import { claim, type Holder, holderOf, isAliveHere } from './claim.ts';
import { remove } from './files.ts';
import { isSuspended } from './process-identity.ts';

const STALE_MS = 20_000;

const heartbeatOf = (folder: string) => join(folder, 'heartbeat');

const isBeating = (folder: string) => () =>
  Date.now() - (statSync(heartbeatOf(folder), { throwIfNoEntry: false })?.mtimeMs ?? 0) < STALE_MS;

export const lockHolder = (folder: string): Holder | undefined => holderOf(folder, isBeating(folder));

export const describeSuspended = (pid: number): string =>
  `which is suspended. Wake it with \`fg\` or \`kill -CONT ${pid}\`, or end it with \`kill -9 ${pid}\`.`;

/** Names the lock's holder, and says how to be rid of it: "process 12 on a-host. Stop it with …". */
export function refusalBy(folder: string): string {
  const holder = lockHolder(folder);
  if (!holder) return 'another process, which has just let go. Try again.';
  const { pid, host } = holder;
  const who = `process ${pid} on ${host}`;
  if (!isAliveHere(holder))
    return `${who}, in another machine or container. Stop it there. If it is dead, try again in ${STALE_MS / 1000} s.`;
  return isSuspended(pid)
    ? `${who}, ${describeSuspended(pid)}`
    : `${who}. Let it go on, or stop it with Ctrl-C or \`kill ${pid}\`, which loses nothing.`;
}

/**
 * Takes the lock and returns its release, or undefined if it is held. The epoch claim picks the one winner;
 * proper-lockfile keeps the heartbeat that other hosts read, and calls `onLost` if one of them takes over.
 */
export async function tryLock(folder: string, onLost: () => void): Promise<(() => void) | undefined> {
  const { lockSync } = (await import('proper-lockfile')).default;
  const letGo = claim(folder, isBeating(folder));
  if (!letGo) return undefined;
  const lockfilePath = heartbeatOf(folder);
  let stopBeating: (() => void) | undefined;
  const beat = () => {
    remove(lockfilePath);
    stopBeating = lockSync(folder, { lockfilePath, stale: STALE_MS, onCompromised });
  };
  // Only the claim says who holds the lock. A holder that was ousted removes this heartbeat as it leaves.
  function onCompromised(): void {
    stopBeating = undefined;
    try {
      if (letGo?.isHeld()) beat();
      else onLost();
    } catch {
      onLost();
    }
  }
  const release = () => {
    stopBeating?.();
    letGo();
  };
  try {
    beat();
  } catch (error) {
    release();
    throw error;
  }
  return release;
}
