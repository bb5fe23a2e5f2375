import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, statSync } from 'node:fs';
import { release } from 'node:os';
import { join } from 'node:path';
import { makeFolder, readText, remove, writeWhole } from '../files.ts';
import { sha256 } from '../text.ts';
import { bubblewrapOptions } from './bubblewrap.ts';
import { MECHANISM } from './confinement.ts';
import { sandboxProgram } from './launch.ts';

const tried = new Map<string, boolean>();

/** Whether a folder in `place` can be laid over `lower`, or over any. That depends on bwrap, the kernel and both file systems. */
export function canOverlay(place: string, lower?: string): boolean {
  const key = `${place}\0${lower}`;
  if (!tried.has(key)) tried.set(key, MECHANISM === 'bubblewrap' && recallOrTry(place, lower));
  return tried.get(key) as boolean;
}

/** A trial costs as much as a command, so a pass holds until one of those changes. */
function recallOrTry(place: string, lower = ''): boolean {
  const program = sandboxProgram();
  if (!program) return false;
  const record = join(place, 'overlays', sha256(lower));
  const machine = sha256([release(), statSync(program).ctimeMs, readText('/proc/self/mountinfo')].join());
  if (existsSync(record) && readText(record) === machine) return true;
  const works = tryOverlay(program, place, lower);
  if (works) writeWhole(record, machine);
  return works;
}

function tryOverlay(program: string, place: string, lower: string): boolean {
  const trial = mkdtempSync(join(makeFolder(place), 'trial-'));
  const made = (name: string) => makeFolder(join(trial, name));
  const overlay = { folder: made('upper'), work: made('work'), over: [lower || made('lower')] };
  const confinement = { hidden: [], readable: [], writable: [trial], sockets: [], network: true, overlays: [overlay] };
  const args = [...bubblewrapOptions(confinement), '/bin/sh', '-c', ': >"$0/.dark-factory"', overlay.folder];
  const { status } = spawnSync(program, args, { stdio: 'ignore', env: {} });
  remove(trial);
  return status === 0;
}
