import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../system/errors.ts';
import type { AgentCall } from '../call.ts';
import type { LoginCopy } from './login-copy.ts';

const EVERY_MS = 250;
const LAST_TRIES = 40;

/** Whether another attempt refreshed one of these logins first. It is given the time to write that back. */
export async function lostRefreshRace(copies: LoginCopy[]): Promise<boolean> {
  if (copies.length > 0) await sleep(2 * EVERY_MS);
  return copies.some((copy) => copy.wasRefreshedElsewhere);
}

type Context = Pick<AgentCall, 'shared' | 'notice'>;

/** Keeps the copies and the real logins in step while `work` goes on, and once more however it ends. */
export async function keepingLogins<T>(copies: LoginCopy[], context: Context, work: () => Promise<T>): Promise<T> {
  const { reconcileAll, lastTries } = keeperOf(copies, context);
  const timer = setInterval(reconcileAll, EVERY_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    for (const ms of lastTries()) await sleep(ms);
  }
}

/** Blocks while another process holds a login's lock, which is seldom and brief. */
export function settleLoginsNow(copies: LoginCopy[], context: Context): void {
  for (const ms of keeperOf(copies, context).lastTries())
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

function keeperOf(copies: LoginCopy[], { shared, notice }: Context) {
  const kept = new Set(copies);
  const warn = ({ real }: LoginCopy, why: string) =>
    notice(`A refreshed login could not be saved in ${real} (${why}). You may have to log in again.`);
  const isUnsettled = (copy: LoginCopy) => {
    try {
      return !copy.reconcile(join(shared, 'login-locks'));
    } catch (error) {
      kept.delete(copy);
      warn(copy, messageOf(error));
      return false;
    }
  };
  const reconcileAll = () => [...kept].filter(isUnsettled);
  /** Yields each time to wait for a lock. */
  function* lastTries() {
    for (let tries = 0; tries < LAST_TRIES && reconcileAll().length > 0; tries++) yield EVERY_MS;
    for (const copy of reconcileAll()) warn(copy, 'another process keeps it locked');
  }
  return { reconcileAll, lastTries };
}
