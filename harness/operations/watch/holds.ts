import { lineStamp } from '../../engine/line/current.ts';
import { readStamp } from '../../system/drops.ts';
import type { RunBoard } from './run-board.ts';

const FAULTS_IN_A_ROW = 3;
const AFTER_FAULTS_MS = 10 * 60_000;

/** Why a new run would only join others that cannot go on, if so. */
export function whyGoalsWait({ line, cards, latest }: RunBoard): string | undefined {
  for (const { outlook } of cards.values()) {
    if (outlook?.deferrals.length)
      return `run ${outlook.id} waits for a limit to reset. To start them now, pause or abort it`;
    if (outlook?.parked?.cause === 'disk') return `run ${outlook.id} waits for room on the disk`;
  }
  const parks = Array.from({ length: FAULTS_IN_A_ROW }, (_, back) => cards.get(latest - back)?.outlook?.parked);
  if (parks.some((parked) => parked?.cause !== 'fault')) return undefined;
  const at = parks[0]?.at ?? 0;
  if (readStamp(lineStamp(line)).writtenAt > at || Date.now() > at + AFTER_FAULTS_MS) return undefined;
  const until = new Date(at + AFTER_FAULTS_MS).toLocaleString('sv');
  return `the last ${FAULTS_IN_A_ROW} runs have parked on a fault. Mend it and resume one, or the next is tried at ${until}`;
}
