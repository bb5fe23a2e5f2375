import type { Outlook } from './outlook.ts';

const FAULTS_IN_A_ROW = 3;
const AFTER_FAULTS_MS = 10 * 60_000;

/** Why a new run would only join others that cannot go on, if so. `latest` is the highest run number. */
export function whyGoalsWait(outlooks: Map<number, Outlook>, latest: number, editedAt: number): string | undefined {
  for (const { id, deferrals, parked } of outlooks.values()) {
    if (deferrals.length > 0) return `run ${id} waits for a limit to reset. To start them now, pause or abort it`;
    if (parked?.cause === 'disk') return `run ${id} waits for room on the disk`;
  }
  const lastParks = Array.from({ length: FAULTS_IN_A_ROW }, (_, back) => outlooks.get(latest - back)?.parked);
  const at = lastParks[0]?.at ?? 0;
  if (lastParks.some((parked) => parked?.cause !== 'fault') || at < editedAt || Date.now() > at + AFTER_FAULTS_MS)
    return undefined;
  const until = new Date(at + AFTER_FAULTS_MS).toLocaleString('sv');
  return `the last ${FAULTS_IN_A_ROW} runs have parked on a fault. Mend it and resume one, or the next is tried at ${until}`;
}
