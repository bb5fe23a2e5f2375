import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, makeFolder } from './files.ts';
import { startOf } from './process-identity.ts';

export function killGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-pid, signal);
  } catch {
    // The group has already ended.
  }
}

export const noteGroup = (file: string, pid: number): void => appendFileSync(file, `${pid}\t${startOf(pid)}\n`);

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
  for (const line of readFileSync(file, { encoding: 'utf8', flag: 'a+' }).split('\n')) {
    const [pid, started] = line.split('\t');
    if (started && startOf(Number(pid)) === started) killGroup(Number(pid), 'SIGKILL');
  }
  rmSync(file, { force: true });
}
