import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { claim, holderOf } from '../../system/claim.ts';
import type { Run } from '../run.ts';

const POLL_MS = 50;

// Taking turns only spares work: the base moves by compare-and-swap. So another machine's turn is not waited for.
const never = () => false;

/** Deliveries in one repository go one at a time, whatever their lines, or each would undo the others' checks. */
export async function inTurn(run: Run, work: () => Promise<void>): Promise<void> {
  const folder = join(run.repository.gitDir, 'dark-factory', 'delivery');
  let turn = claim(folder, never);
  const holder = turn ? undefined : holderOf(folder, never);
  if (holder) run.observer.notice(`Waiting for process ${holder.pid}, which is delivering another run.`);
  while (!turn) {
    await sleep(POLL_MS);
    run.signal.throwIfAborted();
    turn = claim(folder, never);
  }
  try {
    await work();
  } finally {
    turn();
  }
}
