import { spawnSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { makeFolder, remove } from '../files.ts';
import { bubblewrapOptions } from './bubblewrap.ts';
import { MECHANISM } from './confinement.ts';
import { sandboxProgram } from './launch.ts';

const tried = new Map<string, boolean>();

/** Whether a folder in `place` can be laid over `lower`, or over any. That depends on bwrap, the kernel and both file systems. */
export function canOverlay(place: string, lower?: string): boolean {
  const key = `${place}\0${lower}`;
  if (!tried.has(key)) tried.set(key, MECHANISM === 'bubblewrap' && tryOverlay(place, lower));
  return tried.get(key) as boolean;
}

function tryOverlay(place: string, lower?: string): boolean {
  const trial = mkdtempSync(join(makeFolder(place), 'trial-'));
  const made = (name: string) => makeFolder(join(trial, name));
  const overlay = { folder: made('upper'), work: made('work'), over: [lower ?? made('lower')] };
  const confinement = { hidden: [], readable: [], writable: [trial], sockets: [], network: true, overlays: [overlay] };
  const args = [...bubblewrapOptions(confinement), '/bin/sh', '-c', ': >"$0/.dark-factory"', overlay.folder];
  const { status } = spawnSync(sandboxProgram() ?? 'bwrap', args, { stdio: 'ignore', env: {} });
  remove(trial);
  return status === 0;
}
