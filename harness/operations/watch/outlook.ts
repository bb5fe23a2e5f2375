import { existsSync } from 'node:fs';
import type { Request } from '../../engine/answers.ts';
import { readMail } from '../../engine/mail.ts';
import type { RunRecord } from '../../engine/runs.ts';
import { hasRoom } from '../../system/disk.ts';
import type { Entry, ParkCause } from '../../workflow/events.ts';
import { activeFrames, type Deferral, deadlineOf, deferrals } from '../../workflow/state.ts';
import { isDeliveryMissed } from '../auto-delivery.ts';
import { standingOf } from '../standing.ts';

const FIRST_DISK_WAIT_MS = 5000;
const LONGEST_DISK_WAIT_MS = 60 * 60_000;

/** What could move a run that nobody is driving: all that is kept of it between two changes to its ledger. */
export interface Outlook {
  id: string;
  folder: string;
  gitDir: string;
  isWaiting: boolean;
  /** From when it should be driven, whatever else happens. */
  dueAt: number;
  requests: Request[];
  deferrals: Deferral[];
  parked?: { cause: ParkCause; at: number };
}

/** How often the run has been resumed since a step last passed. */
const fruitlessTries = (entries: Entry[]): number =>
  entries
    .slice(entries.findLastIndex(({ type }) => type === 'step.passed') + 1)
    .filter(({ type }) => type === 'run.resumed').length;

export function outlookOf(record: RunRecord): Outlook {
  const { line, folder, state, entries } = record;
  const standing = standingOf({ line, state });
  const isWaiting = standing.state === 'waiting';
  const parked =
    standing.state === 'parked' && state.parked
      ? { cause: state.parked.cause, at: Date.parse(entries[state.parked.seq - 1]?.at as string) }
      : undefined;
  const dueTimes = isWaiting ? activeFrames(state.root).map(deadlineOf) : [];
  if (standing.state === 'interrupted' || isDeliveryMissed(record)) dueTimes.push(0);
  if (parked?.cause === 'disk') {
    // The disk that filled may be another than the one that can be checked, so each try waits longer.
    const earlier = fruitlessTries(entries);
    dueTimes.push(parked.at + Math.min(LONGEST_DISK_WAIT_MS, FIRST_DISK_WAIT_MS * 2 ** earlier));
  }
  return {
    id: standing.run,
    folder,
    gitDir: state.start.repository.gitDir,
    isWaiting,
    dueAt: Math.min(...dueTimes),
    requests: isWaiting ? standing.waiting.filter((one) => one.kind === 'inbox') : [],
    deferrals: isWaiting ? deferrals(state) : [],
    parked,
  };
}

export const isDue = ({ dueAt, parked, folder, gitDir }: Outlook): boolean =>
  dueAt <= Date.now() && (!parked || (hasRoom(folder) && hasRoom(gitDir)));

/** Whether a message is unread, or a request has to be put out again. */
export const hasErrand = ({ isWaiting, requests, folder }: Outlook): boolean =>
  isWaiting && (requests.some(({ path }) => !existsSync(path)) || readMail(folder).length > 0);
