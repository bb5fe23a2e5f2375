import { type Deferral, deferrals, type RunState } from '../../workflow/state.ts';
import type { LineConfig } from '../line/config.ts';
import { currentConfig } from '../line/current.ts';
import type { Turn } from '../perform.ts';
import { dayOf, isSpent } from './daily-budget.ts';

const MINUTE_MS = 60_000;
const BACK_OFF_MS = [5000, 2 * MINUTE_MS, 5 * MINUTE_MS, 15 * MINUTE_MS, 30 * MINUTE_MS];
/** A service that keeps naming a reset and not keeping to it is then left alone for longer. */
const RESETS_BELIEVED = 3;
const LONGEST_WAIT_MS = 32 * 24 * 60 * MINUTE_MS;

/** Puts an attempt off until the first of its agents' limits resets. */
export function defer({ run, frame }: Turn, resets: (number | undefined)[], reason: string): void {
  const now = Date.now();
  const earlier = frame.attempt?.deferrals ?? 0;
  const backOff = now + (BACK_OFF_MS.slice(0, earlier + 1).at(-1) as number);
  const soonest = earlier < RESETS_BELIEVED ? now + 1000 : backOff;
  const times = resets.map((reset) => (reset ? Math.max(reset, soonest) : backOff));
  const until = new Date(Math.min(...times, now + LONGEST_WAIT_MS)).toISOString();
  const day = dayOf(run);
  const daily = day && isSpent(day) ? day.budget : undefined;
  run.append({ type: 'step.deferred', frame: frame.id, until, reason, daily });
}

/** A wait for the next day also ends when the line's daily budget is changed. */
export const isWaitOver = ({ until, daily }: Deferral, now?: LineConfig): boolean =>
  Date.parse(until) <= Date.now() || (daily !== undefined && now !== undefined && now.budget.daily !== daily);

/** Returns whether the wait is over. */
export function wake({ run, frame }: Turn): boolean {
  const isDue = isWaitOver(frame.attempt?.deferred as Deferral, currentConfig(run.line));
  if (isDue) run.append({ type: 'step.woken', frame: frame.id });
  return isDue;
}

/** A wait this short is sat out even by a command that was not asked to wait. */
export const wakesSoon = (state: RunState): boolean =>
  !state.parked && deferrals(state).some(({ until }) => Date.parse(until) - Date.now() <= MINUTE_MS);
