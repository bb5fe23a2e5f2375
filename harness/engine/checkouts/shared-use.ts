import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { claim, holderOf } from '../../system/claim.ts';
import type { Line } from '../line/folders.ts';

// The line's downloads and history have no lock. Whoever uses them holds a run's lock or a checkout, and then waits here.
// `clean` takes this claim, and then looks for such holders. So one of the two always sees the other.
const claimFolder = (line: Line) => join(line.caches, 'cleaning');

const POLL_MS = 20;

export const claimShared = (line: Line) => claim(claimFolder(line), () => false);

export async function waitForShared({ line, signal }: { line: Line; signal?: AbortSignal }): Promise<void> {
  while (holderOf(claimFolder(line), () => false)) await sleep(POLL_MS, undefined, { signal });
}
