import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, makeFolder } from './files.ts';
import { isOwnRealm, ownRealm, startOf } from './process-identity.ts';
import { kill, ProcessTree } from './process-tree.ts';

export const killGroup = (pid: number, signal: NodeJS.Signals): void => kill(-pid, signal);

/** Comes before the spawn, so that there is no moment at which a process runs unknown. */
export const noteTree = (file: string, mark: string): void => appendFileSync(file, `\t\t${mark}\n`);

/** These notes only add to a tree's, so a full disk must not keep a process that has started from being watched. */
function tryToNote(file: string, line: string): void {
  try {
    appendFileSync(file, `${line}\n`);
  } catch {
    // The sweep still finds it by its mark.
  }
}

export const noteGroup = (file: string, pid: number): void => tryToNote(file, `${pid}\t${startOf(pid)}`);

const ENDED = 'ended ';
/** That of a UUID. */
const MARK_LENGTH = 36;

/** Spares a later sweep the search for this tree. */
export const noteTreeEnded = (file: string, mark: string): void => tryToNote(file, ENDED + mark);

let ownName: string | undefined;

/** The file in `folder` where this process notes its groups. */
export function ownGroups(folder: string): string {
  ownName ??= [process.pid, startOf(process.pid), ownRealm().boot, ownRealm().pids].join('@');
  return join(makeFolder(folder), ownName);
}

/** Ends what any dead process that kept a file in `folder` left running. */
export function endAllOrphans(folder: string): void {
  for (const name of listFolder(folder)) {
    const [pid, started, boot, pids] = name.split('@');
    if (isOwnRealm({ boot, pids })) {
      if (startOf(Number(pid)) !== started) endOrphans(join(folder, name));
    }
    // Nothing outlives a reboot, and its pids now belong to others.
    else if (boot !== ownRealm().boot) rmSync(join(folder, name), { force: true });
  }
}

/** Ends the groups noted in `file` that a killed engine left running. */
export function endOrphans(file: string): void {
  // Another process may be sweeping the same file, so a missing one is read as empty.
  const lines = readFileSync(file, { encoding: 'utf8', flag: 'a+' }).split('\n');
  const ended = new Set(lines.filter((line) => line.startsWith(ENDED)).map((line) => line.slice(ENDED.length)));
  for (const line of lines) {
    const [pid, started, mark] = line.split('\t');
    // A mark that was cut short would match other engines' trees.
    if (mark?.length === MARK_LENGTH && !ended.has(mark)) new ProcessTree(mark).end();
    if (started && startOf(Number(pid)) === started) killGroup(Number(pid), 'SIGKILL');
  }
  rmSync(file, { force: true });
}
