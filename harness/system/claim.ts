import { linkSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { codeOf } from './errors.ts';
import { listFolder, makeFolder, readText, writeWhole } from './files.ts';
import { startOf } from './process-identity.ts';

export interface Holder {
  pid: number;
  host: string;
  started?: string;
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

/** `aliveElsewhere` answers for a holder on another host, whose pid means nothing here. */
export function holderOf(folder: string, aliveElsewhere: () => boolean, epoch = newestEpoch(folder)) {
  const holder = recordedHolder(folder, epoch);
  if (!holder) return undefined;
  // A laptop's host name changes with its network, so the process itself is asked first.
  const alive = startOf(holder.pid) === holder.started || (holder.host !== hostname() && aliveElsewhere());
  return alive ? holder : undefined;
}

/**
 * Claims the next numbered epoch by exclusive create, and only once the last holder is dead or has let go.
 * So a stopped process keeps its claim, and racers for a dead one's have a single winner.
 */
export function claim(folder: string, aliveElsewhere: () => boolean): (() => void) | undefined {
  const last = newestEpoch(makeFolder(folder));
  if (holderOf(folder, aliveElsewhere, last)) return undefined;
  const mine = join(folder, String(last + 1));
  const draft = join(folder, `draft-${process.pid}`);
  writeFileSync(draft, JSON.stringify({ pid: process.pid, host: hostname(), started: startOf(process.pid) }));
  try {
    linkSync(draft, mine);
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return undefined;
    throw error;
  } finally {
    rmSync(draft);
  }
  // A slow racer can create an epoch that later holders have already passed and removed.
  if (newestEpoch(folder) !== last + 1) return undefined;
  rmSync(join(folder, String(last)), { force: true });
  return () => writeWhole(mine, '');
}
