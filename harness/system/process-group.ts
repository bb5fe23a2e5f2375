import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, makeFolder } from './files.ts';
import { startOf } from './process-identity.ts';
import { kill, ProcessTree } from './process-tree.ts';

export const killGroup = (pid: number, signal: NodeJS.Signals): void => kill(-pid, signal);

export const noteGroup = (file: string, pid: number, mark?: string): void =>
  appendFileSync(file, `${pid}\t${startOf(pid)}${mark ? `\t${mark}` : ''}\n`);

const ENDED = 'ended ';

/** Spares a later sweep the search for this tree. */
export const noteTreeEnded = (file: string, mark: string): void => appendFileSync(file, `${ENDED}${mark}\n`);

let ownName: string | undefined;

/** The file in `folder` where this process notes its groups. */
export function ownGroups(folder: string): string {
  ownName ??= `${process.pid}@${startOf(process.pid)}`;
  return join(makeFolder(folder), ownName);
}

/** Ends what any dead process that kept a file in `folder` left running. */
export function endAllOrphans(folder: string): void {
  for (const name of listFolder(folder)) {
    const [pid, started] = name.split('@');
    if (startOf(Number(pid)) !== started) endOrphans(join(folder, name));
  }
}

/** Ends the groups noted in `file` that a killed engine left running. */
export function endOrphans(file: string): void {
  // Another process may be sweeping the same file, so a missing one is read as empty.
  const lines = readFileSync(file, { encoding: 'utf8', flag: 'a+' }).split('\n');
  const ended = new Set(lines.filter((line) => line.startsWith(ENDED)).map((line) => line.slice(ENDED.length)));
  for (const line of lines) {
    const [pid, started, mark] = line.split('\t');
    if (mark && !ended.has(mark)) new ProcessTree(mark).end();
    if (started && startOf(Number(pid)) === started) killGroup(Number(pid), 'SIGKILL');
  }
  rmSync(file, { force: true });
}
