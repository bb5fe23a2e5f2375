import { execFileSync } from 'node:child_process';
import { readFileSync, readlinkSync } from 'node:fs';
import { uptime } from 'node:os';

/** When a process started, which tells it from a later one with the same pid. Undefined if it is gone. */
export const startOf = (pid: number): string | undefined => inspect(pid)?.started;

/** Whether it is stopped, as by Ctrl-Z. */
export const isSuspended = (pid: number): boolean => inspect(pid)?.state === 'T';

function inspect(pid: number): { state?: string; started?: string } | undefined {
  try {
    const found = process.platform === 'linux' ? fromProc(pid) : fromPs(pid);
    return found.state === 'Z' ? undefined : found;
  } catch {
    return undefined;
  }
}

function fromProc(pid: number) {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return { state: fields[0], started: fields[19] };
}

function fromPs(pid: number) {
  const env = { PATH: process.env.PATH, LC_ALL: 'C', TZ: 'UTC' };
  const row = execFileSync('ps', ['-o', 'state=,lstart=', '-p', String(pid)], { encoding: 'utf8', env }).trim();
  return { state: row[0], started: row.replace(/^\S+\s+/, '') };
}

/** Where a pid and its start mean something. Linux counts starts from the boot, and each container numbers its own. */
export interface Realm {
  boot?: string;
  pids?: string;
}

let own: Realm | undefined;

export function ownRealm(): Realm {
  if (process.platform !== 'linux') return {};
  own ??= {
    boot: readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim(),
    pids: readlinkSync('/proc/self/ns/pid').replace(/\D/g, ''),
  };
  return own;
}

/** Whether a pid that was recorded in `realm` can be looked up from here. */
export const isOwnRealm = ({ boot, pids }: Realm): boolean =>
  !boot || (boot === ownRealm().boot && pids === ownRealm().pids);

export const isBeforeBoot = (epochMs: number): boolean => epochMs < Date.now() - uptime() * 1000;
