import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Run } from '../engine/run.ts';
import type { RunRecord } from '../engine/runs.ts';
import { ExpectedError, isDiskFull } from '../system/errors.ts';
import { readText, writeWhole } from '../system/files.ts';
import { mask } from '../system/mask.ts';
import { hasLanded, landedUnseen, type RunState } from '../workflow/state.ts';
import { type Standing, standingOf } from './standing.ts';

type Stopped = Pick<RunRecord, 'line' | 'folder' | 'state'>;

/** Empty while `deliver: auto` has yet to be tried, and then the reason if it was refused. */
const notePath = (folder: string) => join(folder, 'auto-delivery');

const isUndelivered = (state: RunState) => state.root.end?.status === 'done' && !state.delivered && hasLanded(state);

const noteOn = ({ folder, state }: Stopped) =>
  isUndelivered(state) && existsSync(notePath(folder)) ? readText(notePath(folder)) : undefined;

/** Called before the run ends, so that a delivery which a crash cut off can be told from one that was refused. */
export function expectDelivery({ folder, bundle }: Run): void {
  if (bundle.config.deliver === 'auto' && !existsSync(notePath(folder))) writeWhole(notePath(folder), '');
}

export const isDeliveryMissed = (run: Stopped): boolean => noteOn(run) === '';

export const refuseDelivery = ({ folder }: Stopped, why: string): void =>
  writeWhole(notePath(folder), mask(`It was not delivered. ${why}`));

/** Where a run that nobody is driving stands, with the reason if `deliver: auto` was refused. */
export function standingAtRest(run: Stopped): Standing {
  const reason = noteOn(run);
  return { ...standingOf({ line: run.line, state: run.state }), ...(reason && { deliveryFailed: true, reason }) };
}

/** Two merges at once would each find that the other had moved the base. */
let delivering: Promise<unknown> = Promise.resolve();

/** Delivers a finished run if its line says so. */
export async function deliverUnasked(run: Run): Promise<Standing> {
  if (run.bundle.config.deliver !== 'auto' || !isUndelivered(run.state)) return standingOf(run);
  try {
    if (landedUnseen(run.state).length > 0) throw new ExpectedError(standingOf(run).reason as string);
    const delivery = delivering.then(async () => (await import('../engine/delivery.ts')).deliverRun(run));
    delivering = delivery.catch(() => undefined);
    await delivery;
  } catch (error) {
    if (!(error instanceof ExpectedError) || isDiskFull(error) || run.signal.aborted) throw error;
    refuseDelivery(run, error.message);
  }
  return standingAtRest(run);
}
