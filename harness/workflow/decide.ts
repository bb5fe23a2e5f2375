import { overrunOf } from './budget.ts';
import type { Receipt, RunEvent } from './events.ts';
import { fanOut } from './fan-out.ts';
import { type Flow, isStatus, type Step } from './flow.ts';
import { firstStep, receiptStep, rewindTo, stepAfter } from './machine.ts';
import { flowOf, issueReceipt, type Rules, staleness, stepOf, unmet } from './receipts.ts';
import { activeFrames, childId, entriesTo, type Frame, isOver, lineage, placeOf, type RunState } from './state.ts';

/** Steps with no worker cost nothing, so only a runaway loop of them needs a cap. */
const FREE_STEP_CAP = 100;

export type Action =
  /** Bookkeeping, with no effect but the entry itself. */
  | { do: 'record'; frame: Frame; event: RunEvent }
  /** Confirm that the step's receipts still match what is on disk, then record its start. */
  | { do: 'enter'; frame: Frame; event: RunEvent }
  | { do: 'list' | 'work' | 'collect' | 'wake' | 'judge'; frame: Frame };

/** What each active frame does next, leaving out those in `busy`. Nothing here touches the world. */
export function decide(state: RunState, rules: Rules, busy: ReadonlySet<Frame> = new Set()): Action[] {
  if (isOver(state) || state.parked) return [];

  function visit(frame: Frame): Action[] {
    if (frame.end || busy.has(frame)) return [];
    const record = (event: RunEvent): Action[] => [{ do: 'record', frame, event }];
    const step = stepOf(rules, frame);
    const { attempt } = frame;
    if (!attempt) return arrive(state, rules, frame, step);

    if (attempt.override) return record(passWith(state, rules, frame, attempt.override.outcome));

    // A repin can stale the required receipts while the step is under way.
    const mayRewind =
      step.requires.length > 0 && !attempt.changedCode && !activeFrames(frame).some((one) => busy.has(one));
    const rewind = mayRewind && rewindIfUnmet(state, rules, frame, step);
    if (rewind) return record(rewind);

    if (attempt.question) return [{ do: 'collect', frame }];
    if (step.kind === 'each') {
      if (!attempt.items) return [{ do: 'list', frame }];
      const { start, result } = fanOut(frame, Math.min(step.limit ?? state.start.jobs, state.start.jobs));
      if (result?.outcome === 'done' && step.gate.length > 0) return [{ do: 'judge', frame }];
      if (result) return record(passWith(state, rules, frame, result.outcome, result.note));
      return start ? record(opening(frame, step, start)) : [...frame.children.values()].flatMap(visit);
    }
    if (step.kind === 'call') {
      const child = frame.children.get(childId(frame));
      if (!child) return record(opening(frame, step));
      if (child.end?.status === 'done' && step.gate.length > 0) return [{ do: 'judge', frame }];
      if (child.end) {
        const { outcome, status, reason } = child.end;
        const isRouted = !isStatus(outcome) && Object.hasOwn(step.routes, outcome);
        return record(passWith(state, rules, frame, isRouted ? outcome : status, reason));
      }
      return visit(child);
    }
    if (attempt.deferred) return [{ do: 'wake', frame }];
    if (attempt.product || step.kind === 'gate') return [{ do: 'judge', frame }];
    const overrun = step.persona && !rules.unmetered?.includes(step.persona) && overrunOf(state, rules);
    return overrun ? record({ ...overrun, frame: frame.id }) : [{ do: 'work', frame }];
  }

  // Parking stops every task, so it waits until no other can move.
  const actions = visit(state.root);
  const others = actions.filter((action) => !('event' in action && action.event.type === 'run.parked'));
  const canMove = busy.size > 0 || others.some((action) => action.do !== 'collect' && action.do !== 'wake');
  return canMove ? others : [...others, ...actions.filter((action) => !others.includes(action))];
}

function arrive(state: RunState, rules: Rules, frame: Frame, step: Step): Action[] {
  const record = (event: RunEvent): Action[] => [{ do: 'record', frame, event }];
  const kept = frame.keep.includes(step.id) && frame.scope.receipts.get(step.id);
  if (kept && !staleness(state, rules, frame.scope, kept))
    return record({ ...passing(rules, frame, kept), reused: true });

  const rewind = rewindIfUnmet(state, rules, frame, step);
  if (rewind) return record(rewind);

  const used = entriesTo(frame);
  if (used >= capOf(state, rules, step)) {
    const reason = `${placeOf(frame)} has used ${used === 1 ? 'its 1 attempt' : `all ${used} attempts`}.${whatSentBack(frame)}`;
    return record({ type: 'run.parked', cause: 'attempts', reason, frame: frame.id });
  }
  if (step.lock && isLocked(state, frame, step.lock)) return [];
  const started = { frame: frame.id, step: step.id, attempt: used + 1, lock: step.lock, timeoutMs: step.timeout };
  return [{ do: 'enter', frame, event: { type: 'step.started', ...started } }];
}

function whatSentBack({ refusal, lead, scope }: Frame): string {
  if (refusal) return ` The last was refused by ${refusal.gate}. ${refusal.summary}`;
  return lead ? ` The work was sent back by ${scope.history.at(-1)}: ${lead}` : '';
}

function capOf(state: RunState, rules: Rules, { kind, max = Number.POSITIVE_INFINITY }: Step): number {
  const usual = kind === 'persona' || kind === 'run' ? rules.budget.attempts : FREE_STEP_CAP;
  return Math.max(Math.min(max, usual), state.caps.attempts ?? 0);
}

function isLocked(state: RunState, frame: Frame, lock: string): boolean {
  const own = lineage(frame);
  return [...state.open].some((other) => other.attempt?.lock === lock && !own.includes(other));
}

function rewindIfUnmet(state: RunState, rules: Rules, frame: Frame, step: Step): RunEvent | undefined {
  const { scope } = frame;
  const flow = flowOf(rules, frame);
  for (const name of step.requires) {
    const why = unmet(state, rules, scope, name);
    if (!why) continue;
    // Code that no gate has seen goes back to the step that last built it.
    const unjudged = scope.candidate.tree !== scope.accepted;
    const builder = unjudged
      ? scope.history.map(receiptStep).findLast((id) => flow.steps.get(id)?.edits.length)
      : undefined;
    const to = stepAfter(flow, step.id, rewindTo(builder ?? receiptStep(name)));
    const keep = [...flow.steps.values()]
      .filter(({ id, kind, edits }) => id !== to && kind === 'persona' && edits.length === 0 && scope.receipts.has(id))
      .map(({ id }) => id);
    // The code is already there, so a builder's gates judge it again without another call to the builder.
    const built = flow.steps.get(to)?.edits.length ? scope.receipts.get(to) : undefined;
    const product = built && {
      artifact: built.artifact,
      agent: built.tree === scope.candidate.tree ? built.agent : undefined,
      unconfined: built.confinement === 'none' || undefined,
    };
    return { type: 'step.rewound', frame: frame.id, to, why, keep, product };
  }
  return undefined;
}

const opening = (frame: Frame, step: Step, item?: string): RunEvent => ({
  type: 'frame.opened',
  frame: childId(frame, item),
  parent: frame.id,
  first: firstStep(step.child as Flow),
  item,
});

/** The move that a receipt earns. */
export function passing(rules: Rules, frame: Frame, receipt: Receipt, note?: string) {
  const to = stepAfter(flowOf(rules, frame), frame.step, receipt.outcome);
  return { type: 'step.passed', frame: frame.id, receipt, to, note } satisfies RunEvent;
}

const passWith = (state: RunState, rules: Rules, frame: Frame, outcome: string, note?: string) =>
  passing(rules, frame, issueReceipt(state, rules, frame, outcome), note);
