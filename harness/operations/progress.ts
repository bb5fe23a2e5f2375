import type { Entry } from '../workflow/events.ts';
import { activeFrames, type Frame, placeOf, type RunState } from '../workflow/state.ts';

/** What one part of a run is doing now. */
export interface Activity {
  place: string;
  attempt: number;
  phase: 'working' | 'gates' | 'waiting';
}

function activityOf(frame: Frame): Activity {
  const { number = 1, question, deferred, product } = frame.attempt ?? {};
  return {
    place: placeOf(frame),
    attempt: number,
    phase: (question ?? deferred) ? 'waiting' : product ? 'gates' : 'working',
  };
}

export const activitiesOf = (state: RunState): Activity[] =>
  state.parked || state.aborted ? [] : activeFrames(state.root).map(activityOf);

/** A gate's result in a few words, if `entry` records one. */
export function gateResultOf(entry: Entry): string | undefined {
  if (entry.type === 'step.refused') return `refused by ${entry.gate}`;
  return entry.type === 'step.passed' ? `${entry.receipt.step} ${entry.receipt.outcome}` : undefined;
}
