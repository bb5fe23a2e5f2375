import type { Candidate, Entry, EntryOf, Item } from './events.ts';
import { DONE, ITEM_INPUT, isEnd } from './flow.ts';
import { applyDismissal, applyRuling, applyTrial } from './fold-findings.ts';
import { applyOverride, applyVerification } from './fold-verification.ts';
import { NOTHING_SPENT, withCall } from './spending.ts';
import { type Attempt, childId, entriesTo, type Frame, lineage, ROOT, type RunState, type Scope } from './state.ts';

/** A run's state is this fold of its ledger, and nothing else. */
export function fold([first, ...rest]: Entry[]): RunState {
  const state = begin(first as EntryOf<'run.started'>);
  for (const entry of rest) apply(state, entry);
  return state;
}

function newScope(id: string, candidate: Candidate, parent?: Scope, item?: Item): Scope {
  const empty = { artifacts: new Map(), receipts: new Map(), entries: new Map(), history: [], findings: 0 };
  const lists = {
    builders: [],
    confirmed: [],
    dismissed: [],
    unseen: [],
    doubts: [],
    overrides: [],
    verifications: [],
  };
  return { id, parent, item, candidate, origin: candidate.commit, accepted: candidate.tree, ...empty, ...lists };
}

function begin(start: EntryOf<'run.started'>): RunState {
  const scope = newScope(ROOT, start.candidate);
  for (const [name, hash] of Object.entries(start.inputs)) {
    scope.artifacts.set(name, { hash, tree: start.candidate.tree, author: 'operator', given: true });
  }
  const root: Frame = { id: ROOT, children: new Map(), scope, step: start.first, keep: [] };
  return {
    start,
    bundle: start.bundle,
    trunk: { commit: start.base.commit, tree: start.base.tree },
    trunks: [start.base.commit],
    root,
    frames: new Map([[ROOT, root]]),
    open: new Set([root]),
    scopes: new Map([[ROOT, scope]]),
    tasks: new Map(),
    caps: {},
    spent: NOTHING_SPENT,
  };
}

/** Advances `state` by one entry, in place. */
export function apply(state: RunState, entry: Entry): void {
  switch (entry.type) {
    case 'run.started':
      throw new Error('A run starts only once.');
    case 'run.parked':
      state.parked = { cause: entry.cause, reason: entry.reason, frame: entry.frame, seq: entry.seq };
      break;
    case 'run.resumed':
      resume(state, entry);
      break;
    case 'run.repinned':
      repin(state, entry);
      break;
    case 'run.measured':
      state.base = entry;
      break;
    case 'run.aborted':
      state.aborted = { why: entry.why };
      break;
    case 'run.delivered':
      state.delivered = entry.commit;
      break;
    case 'frame.opened':
      open(state, entry);
      break;
    default:
      applyToFrame(state, state.frames.get(entry.frame) as Frame, entry);
  }
}

type FrameEntry = Extract<Entry, { type: `step.${string}` | `code.${string}` }>;

function applyToFrame(state: RunState, frame: Frame, entry: FrameEntry): void {
  const { scope } = frame;
  const attempt = frame.attempt as Attempt;
  switch (entry.type) {
    case 'step.started':
      scope.entries.set(frame.id + frame.step, entry.attempt);
      frame.attempt = { number: entry.attempt, lock: entry.lock };
      if (entry.timeoutMs) frame.attempt.clock = { ms: entry.timeoutMs, deadline: 0 };
      restartClock(frame.attempt, entry);
      break;
    case 'step.listed':
      attempt.items = entry.items;
      state.planned = undefined;
      for (const item of entry.items) state.tasks.set(childId(frame, item.id), { item });
      break;
    case 'step.called':
      attempt.call = { prompt: entry.prompt, product: entry.product };
      attempt.question = entry.question;
      attempt.metered = undefined;
      break;
    case 'step.metered':
    case 'step.spent':
      state.spent = withCall(state.spent, entry.usage, attempt.metered);
      attempt.metered = entry.type === 'step.metered' ? entry.usage : undefined;
      break;
    case 'step.deferred':
      attempt.deferred = { until: entry.until, reason: entry.reason, daily: entry.daily };
      attempt.deferrals = (attempt.deferrals ?? 0) + 1;
      // The wait is not taken from the step's own time.
      if (attempt.clock) attempt.clock.deadline = Number.POSITIVE_INFINITY;
      break;
    case 'step.woken':
      attempt.deferred = undefined;
      restartClock(attempt, entry);
      break;
    case 'step.worked':
      // An answer that came in time is not lost to the time it waited to be read.
      if (attempt.question) restartClock(attempt, entry);
      attempt.question = undefined;
      attempt.product = entry.product;
      scope.findings = entry.findings ?? scope.findings;
      scope.unseen = unseenAfter(entry) ?? scope.unseen;
      if (entry.candidate) {
        Object.assign(scope, { candidate: entry.candidate, merge: undefined });
        if (entry.product.agent) scope.builders.push(entry.product.agent);
        noteChangedCode(frame);
      }
      break;
    case 'step.tried':
      applyTrial(frame, entry);
      break;
    case 'step.asked':
      attempt.call = { prompt: entry.prompt, product: attempt.product ?? {} };
      attempt.question = entry.question;
      break;
    case 'step.ruled':
      restartClock(attempt, entry);
      applyRuling(frame, entry);
      break;
    case 'step.dismissed':
      applyDismissal(frame, entry);
      break;
    case 'step.verified':
      applyVerification(frame, entry.verification);
      break;
    case 'step.overridden':
      moveTo(frame, entry.override.step);
      applyOverride(frame, entry);
      if (state.parked?.frame === frame.id) state.parked = undefined;
      break;
    case 'step.refused':
      refuse(frame, entry);
      break;
    case 'step.passed':
      state.planned = frame.attempt?.product?.planned ?? state.planned;
      pass(frame, entry);
      break;
    case 'step.rewound':
      moveTo(frame, entry.to);
      frame.keep = entry.keep;
      scope.merge = undefined;
      if (entry.product) frame.attempt = { number: entriesTo(frame), product: entry.product };
      break;
    case 'code.edited':
      Object.assign(scope, { candidate: entry.candidate, merge: undefined });
      break;
    case 'code.merged':
      scope.merge = entry.merge;
      break;
    case 'code.rebased':
      replaceCandidate(scope, entry.candidate);
      noteChangedCode(frame);
      break;
    case 'code.landed':
      land(state, scope, entry);
      noteChangedCode(frame);
  }
  if (frame.end) state.open.delete(frame);
}

function noteChangedCode(frame: Frame): void {
  frame.keep = [];
  for (const { attempt } of lineage(frame)) if (attempt) attempt.changedCode = true;
}

/** A request that was written under a changed protocol or agent is withdrawn, and made again. */
function repin(state: RunState, { bundle, changed }: EntryOf<'run.repinned'>): void {
  state.bundle = bundle;
  for (const { attempt } of state.open) {
    if (attempt && changed.some((part) => attempt.call?.product.depends?.[part])) attempt.question = undefined;
  }
}

/** Each reviewer says afresh what it was not shown, and an operator who accepts the diff has been shown it all. */
function unseenAfter({ product: { agent, withheld = [], decision, inputs } }: EntryOf<'step.worked'>) {
  if (agent) return withheld;
  return decision && decision !== 'reject' && inputs?.diff ? [] : undefined;
}

function refuse(frame: Frame, { gate, feedback, summary, final }: EntryOf<'step.refused'>): void {
  const { refusal: previous, attempt } = frame;
  moveTo(frame, frame.step);
  frame.refusal = {
    gate,
    feedback,
    summary,
    artifact: attempt?.product?.artifact?.hash ?? previous?.artifact,
    previous,
  };
  if (final) frame.end = { status: 'failed', outcome: 'refused', cause: 'refused', reason: `${gate}: ${summary}` };
}

function restartClock({ clock }: Attempt, { at }: Entry): void {
  if (clock) clock.deadline = Date.parse(at) + clock.ms;
}

function resume(state: RunState, entry: EntryOf<'run.resumed'>): void {
  state.parked = undefined;
  for (const cap of ['attempts', 'usd', 'tokens', 'time'] as const) state.caps[cap] = entry[cap] ?? state.caps[cap];
  for (const { attempt, children } of state.open) {
    if (attempt) Object.assign(attempt, { deferred: undefined, deferrals: 0 });
    if (!attempt?.clock) continue;
    const startsOver = children.size === 0 && !attempt.question;
    if (startsOver || attempt.clock.deadline <= Date.parse(entry.at)) restartClock(attempt, entry);
  }
}

function open(state: RunState, { frame: id, parent: parentId, first, item }: EntryOf<'frame.opened'>): void {
  const parent = state.frames.get(parentId) as Frame;
  const task = item ? state.tasks.get(id) : undefined;
  const frame: Frame = { id, parent, children: new Map(), scope: parent.scope, step: first, keep: [] };
  if (task) {
    frame.scope = newScope(id, { fork: state.trunk.commit, ...state.trunk }, parent.scope, task.item);
    frame.scope.artifacts.set(ITEM_INPUT, { hash: task.item.task, tree: state.trunk.tree, author: 'worker' });
    // A task that is listed again keeps its count of attempts.
    frame.scope.entries = state.scopes.get(id)?.entries ?? frame.scope.entries;
    state.scopes.set(id, frame.scope);
    task.frame = frame;
  }
  parent.children.set(id, frame);
  state.frames.set(id, frame);
  state.open.add(frame);
}

function pass(frame: Frame, { receipt, to, note }: EntryOf<'step.passed'>): void {
  const { scope } = frame;
  scope.receipts.set(receipt.step, receipt);
  scope.history.push(`${receipt.step}.${receipt.outcome}`);
  scope.accepted = receipt.tree;
  if (receipt.artifact) {
    const { name, hash, author } = receipt.artifact;
    scope.artifacts.set(name, { hash, author, tree: receipt.tree });
  }
  frame.keep = frame.keep.filter((step) => step !== receipt.step);
  const cause = [...frame.children.values()].find(({ end }) => end?.status === 'failed')?.end?.cause ?? receipt.outcome;
  moveTo(frame, isEnd(to) ? frame.step : to);
  frame.lead = note;
  if (isEnd(to)) frame.end = { status: to === DONE ? 'done' : 'failed', outcome: receipt.outcome, cause, reason: note };
}

function moveTo(frame: Frame, step: string): void {
  for (const child of frame.children.values()) moveTo(child, child.step);
  Object.assign(frame, { step, attempt: undefined, refusal: undefined, lead: undefined, children: new Map() });
}

function replaceCandidate(scope: Scope, candidate: Candidate): void {
  Object.assign(scope, { candidate, origin: candidate.commit, accepted: candidate.tree, merge: undefined });
}

function land(state: RunState, scope: Scope, { commit, trunk }: EntryOf<'code.landed'>): void {
  const onto = state.trunk.commit;
  scope.landed = { onto, commit, built: scope.candidate.tree };
  replaceCandidate(scope, { fork: trunk.commit, ...trunk });
  // An outer scope with no change of its own looks at everything landed so far.
  for (let outer = scope.parent; outer; outer = outer.parent) {
    if (outer.candidate.commit === onto) replaceCandidate(outer, { fork: outer.candidate.fork, ...trunk });
  }
  state.trunk = trunk;
  state.trunks.push(trunk.commit);
}
