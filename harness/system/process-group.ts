import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, readText } from './files.ts';
import { startOf } from './process-identity.ts';

export function killGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-pid, signal);
  } catch {
    // The group has already ended.
  }
}

/** Notes a live process group in `folder`; the result removes the note. */
export function trackGroup(folder: string, pid: number): () => void {
  const note = join(folder, String(pid));
  writeFileSync(note, startOf(pid) ?? '');
  return () => rmSync(note, { force: true });
}

/** Ends the groups that a killed engine left running. */
export function endOrphans(folder: string): void {
  for (const pid of listFolder(folder)) {
    const note = join(folder, pid);
    if (startOf(Number(pid)) === readText(note)) killGroup(Number(pid), 'SIGKILL');
    rmSync(note);
  }
}
