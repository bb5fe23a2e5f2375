import type { Line } from '../engine/line/folders.ts';
import { viewPath } from '../engine/view-paths.ts';
import { describeSuspended } from '../system/lock.ts';
import { isSuspended } from '../system/process-identity.ts';
import { describeSpending, withTotal } from '../workflow/spending.ts';
import {
  activeFrames,
  deferrals,
  type Frame,
  hasLanded,
  landedUnseen,
  lineage,
  type RunState,
  type Task,
} from '../workflow/state.ts';
import { type NextCommand, nextCommands } from './next-commands.ts';
import { describeDeferral, describeWaiting, type Waiting, waitingAt } from './waiting.ts';

export type State = 'running' | 'interrupted' | 'waiting' | 'parked' | 'done' | 'failed' | 'aborted';
export type TaskState = State | 'pending' | 'blocked';

/** Where a run stands: what `status`, and every verb that carries a run on, reports. */
export interface Standing {
  run: string;
  state: State;
  step: string | null;
  branch: string;
  reason: string | null;
  tasks: { id: string; state: TaskState; title: string; step?: string; attempt?: number; commit?: string }[];
  title: string;
  workflow: string;
  base: string;
  delivered: string | null;
  /** Set when `deliver: auto` was tried just now, and refused. */
  deliveryFailed?: boolean;
  /** `usd` is null when the cost of any call is unknown. */
  spent: RunState['spent'] & { usd: number | null; summary: string };
  /** When a run that waits for an agent's limit to reset will try again. */
  retryAt: string | null;
  /** The folder of readable copies: the plan, briefings, reviews and evidence. */
  artifacts: string;
  waiting: Waiting[];
  next: NextCommand[];
}

export function standingOf({ line, state, owner }: { line: Line; state: RunState; owner?: number }): Standing {
  const { start, root } = state;
  const frames = state.aborted ? [] : activeFrames(root);
  const overall = stateOf(state, frames, owner !== undefined);
  const waiting = frames.flatMap(waitingAt);
  const here = frames.find(({ id }) => id === state.parked?.frame) ?? frames[0];
  const planned = state.planned?.map(({ id, title, done }) => ({
    id,
    title,
    state: done ? ('done' as const) : ('pending' as const),
  }));
  const standing = {
    run: start.run,
    state: overall,
    step: here?.step ?? null,
    branch: start.branch,
    reason: reasonOf(state, overall, waiting, owner) ?? null,
    tasks: planned ?? [...state.tasks.values()].map((task) => taskStanding(task, overall)),
    title: start.title,
    workflow: start.workflow,
    base: start.base.branch,
    delivered: state.delivered ?? null,
    spent: { ...withTotal(state.spent), summary: describeSpending(state.spent) },
    retryAt:
      deferrals(state)
        .map(({ until }) => until)
        .sort()[0] ?? null,
    artifacts: viewPath(line, start.run, root.scope),
    waiting,
  };
  return { ...standing, next: nextCommands(state, standing, owner !== undefined) };
}

const holdsLockAndWaits = (frame: Frame) =>
  (frame.attempt?.question ?? frame.attempt?.deferred) && lineage(frame).some(({ attempt }) => attempt?.lock);

/** Each waits for an answer or a limit's reset, or is queued behind the lock of one that does. */
const allWait = (frames: Frame[]) =>
  frames.every(({ attempt }) => (attempt ? (attempt.question ?? attempt.deferred) : frames.some(holdsLockAndWaits)));

function stateOf(state: RunState, frames: Frame[], isOwned: boolean): State {
  if (state.aborted) return 'aborted';
  if (state.root.end) return state.root.end.status;
  if (state.parked) return 'parked';
  if (allWait(frames)) return 'waiting';
  return isOwned ? 'running' : 'interrupted';
}

function reasonOf(state: RunState, overall: State, waiting: Waiting[], owner?: number): string | undefined {
  const { end, step } = state.root;
  switch (overall) {
    case 'aborted':
      return state.aborted?.why ?? 'Aborted by the operator.';
    case 'failed':
      return end?.outcome === 'failed' ? end.reason : `${step} ${end?.outcome}${end?.reason ? `: ${end.reason}` : ''}`;
    case 'parked':
      return state.parked?.reason;
    case 'waiting':
      return [...waiting.map(describeWaiting), ...new Set(deferrals(state).map(describeDeferral))].join('\n');
    case 'interrupted':
      return 'The process that was driving it has stopped.';
    case 'running':
      return owner && isSuspended(owner) ? `It is held by process ${owner}, ${describeSuspended(owner)}` : undefined;
    case 'done': {
      const tasks = [...state.tasks.values()];
      if (tasks.length > 0 && tasks.every(({ item }) => item.done) && !hasLanded(state))
        return 'Every task was already ticked, so nothing was built.';
      const unseen = state.delivered ? [] : landedUnseen(state);
      if (unseen.length > 0)
        return `No reviewer was shown the change to ${unseen.join(', ')}, as it could have instructed them. Read it before you deliver.`;
      const unlanded = [...state.scopes.values()].some(({ candidate, origin }) => candidate.commit !== origin);
      return unlanded
        ? `A change was built but is not on the branch: the workflow ended with no "call: land".`
        : undefined;
    }
  }
}

function taskStanding({ item, frame }: Task, overall: State): Standing['tasks'][number] {
  const { id, title } = item;
  if (!frame) return { id, title, state: item.done ? 'done' : 'pending' };
  const commit = frame.scope.landed?.commit;
  if (frame.end) return { id, title, commit, state: frame.end.cause === 'blocked' ? 'blocked' : frame.end.status };
  const frames = activeFrames(frame);
  const state = overall !== 'aborted' && overall !== 'parked' && allWait(frames) ? 'waiting' : overall;
  return { id, title, commit, state, step: frame.step, attempt: frame.attempt?.number };
}
