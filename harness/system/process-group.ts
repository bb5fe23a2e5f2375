import { appendFileSync, existsSync, rmSync } from 'node:fs';
import { readText } from './files.ts';
import { startOf } from './process-identity.ts';

export function killGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-pid, signal);
  } catch {
    // The group has already ended.
  }
}

export const noteGroup = (file: string, pid: number): void => appendFileSync(file, `${pid}\t${startOf(pid)}\n`);

/** Ends the groups noted in `file` that a killed engine left running. */
export function endOrphans(file: string): void {
  if (!existsSync(file)) return;
  for (const [pid, started] of readText(file)
    .split('\n')
    .map((line) => line.split('\t'))) {
    if (started && startOf(Number(pid)) === started) killGroup(Number(pid), 'SIGKILL');
  }
  rmSync(file);
}
