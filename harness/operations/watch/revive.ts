import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Run } from '../../engine/run.ts';
import { ExpectedError, isDiskFull } from '../../system/errors.ts';
import { readJson, writeWhole } from '../../system/files.ts';
import { isDeliveryMissed, refuseDelivery, standingAtRest } from '../auto-delivery.ts';
import { carryOn, requireSandboxFor, unpark } from '../carry-on.ts';
import { expectStops } from '../notify.ts';
import type { Surface } from '../operation.ts';
import { type Standing, standingOf } from '../standing.ts';

const MOST_TRIES = 5;
const PROGRESS = new Set(['step.worked', 'step.passed', 'step.refused']);

/** Carries on a run that was cut off, unless carrying it on is what keeps killing this process. */
async function revive(run: Run, surface: Surface): Promise<Standing> {
  await requireSandboxFor(run);
  const path = join(run.folder, 'revivals.json');
  const progress = run.ledger.entries.findLast(({ type }) => PROGRESS.has(type))?.seq ?? 0;
  const last = readJson<{ progress: number; tries: number }>(path);
  const tries = last?.progress === progress ? last.tries : 0;
  let hasCrashed = false;
  try {
    if (tries >= MOST_TRIES) return giveUp(run);
    writeWhole(path, JSON.stringify({ progress, tries: tries + 1 }), { flush: true });
    unpark(run);
    return await carryOn(run, surface, false);
  } catch (error) {
    hasCrashed = !(error instanceof ExpectedError || isDiskFull(error));
    throw error;
  } finally {
    if (!hasCrashed) rmSync(path, { force: true });
  }
}

function giveUp(run: Run): Standing {
  const cause = `\`watch\` was killed or failed ${MOST_TRIES} times in a row at this point, so it has stopped trying.`;
  const reason = `${cause} Look for what ended it, such as a lack of memory.`;
  expectStops(run);
  if (isDeliveryMissed(run)) refuseDelivery(run, reason);
  else run.append({ type: 'run.parked', cause: 'fault', reason });
  return standingAtRest(run);
}

/** Carries on a run that `watch` has found a reason to move. The operator may have parked it since. */
export function carryOnUnattended(run: Run, surface: Surface): Promise<Standing> {
  if (standingOf(run).state === 'interrupted' || isDeliveryMissed(run)) return revive(run, surface);
  if (run.state.parked?.cause === 'disk') unpark(run);
  return carryOn(run, surface, false);
}
