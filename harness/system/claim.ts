import { linkSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { codeOf } from './errors.ts';
import { listFolder, makeFolder, readText } from './files.ts';
import { isBeforeBoot, isOwnRealm, ownRealm, type Realm, startOf } from './process-identity.ts';

export interface Holder extends Realm {
  pid: number;
  host: string;
  started?: string;
}

export interface Claim {
  /** Lets go. */
  (): void;
  /** False once another machine has taken it, thinking this process dead. */
  isHeld(): boolean;
  /** It was last held before the machine started, so a power cut may have emptied what was written under it. */
  afterReboot: boolean;
}

const newestEpoch = (folder: string): number => Math.max(0, ...listFolder(folder).map(Number).filter(Number.isInteger));

function recordedHolder(folder: string, epoch: number): Holder | undefined {
  try {
    const text = readText(join(folder, String(epoch)));
    return text ? (JSON.parse(text) as Holder) : undefined;
  } catch (error) {
    // A claim appears whole, so only a power cut, which ended its holder too, can have garbled it.
    if (codeOf(error) === 'ENOENT' || error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** Whether it is a process that runs where this one can see it. */
export const isAliveHere = (holder: Holder): boolean => isOwnRealm(holder) && startOf(holder.pid) === holder.started;

/** A laptop's host name changes with its network, so that counts only when the kernel is not known to be this one. */
const isElsewhere = (holder: Holder): boolean =>
  holder.boot && holder.boot === ownRealm().boot ? !isOwnRealm(holder) : holder.host !== hostname();

/** `aliveElsewhere` answers for a holder on another host or in another container, whose pid means nothing here. */
export function holderOf(folder: string, aliveElsewhere: () => boolean, epoch = newestEpoch(folder)) {
  const holder = recordedHolder(folder, epoch);
  return holder && (isAliveHere(holder) || (isElsewhere(holder) && aliveElsewhere())) ? holder : undefined;
}

/**
 * Claims the next numbered epoch by exclusive create, and only once the last holder is dead or has let go.
 * So a stopped process keeps its claim, and racers for a dead one's have a single winner.
 */
export function claim(folder: string, aliveElsewhere: () => boolean): Claim | undefined {
  const last = newestEpoch(makeFolder(folder));
  if (holderOf(folder, aliveElsewhere, last)) return undefined;
  const lastUsed = statSync(join(folder, String(last)), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
  const mine = join(folder, String(last + 1));
  const draft = join(folder, `draft-${process.pid}-${ownRealm().pids}`);
  const me: Holder = { pid: process.pid, host: hostname(), started: startOf(process.pid), ...ownRealm() };
  try {
    writeFileSync(draft, JSON.stringify(me));
    linkSync(draft, mine);
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return undefined;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
  const isHeld = () => newestEpoch(folder) === last + 1;
  // A slow racer can create an epoch that later holders have already passed and removed.
  if (!isHeld()) return undefined;
  rmSync(join(folder, String(last)), { force: true });
  return Object.assign(() => letGo(mine), { isHeld, afterReboot: isBeforeBoot(lastUsed) });
}

/** Needs no room on the disk. */
function letGo(epoch: string): void {
  try {
    truncateSync(epoch);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
  }
}
