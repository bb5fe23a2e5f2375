import type {
  AgentStamp,
  Candidate,
  Caps,
  Confirmed,
  Dismissed,
  EntryOf,
  Hash,
  Item,
  Merge,
  Override,
  ParkCause,
  Product,
  Question,
  Receipt,
  Usage,
  Verification,
} from './events.ts';
import type { Spent } from './spending.ts';

export const ROOT = '/';

export interface Artifact {
  hash: Hash;
  /** The tree that it was written about. */
  tree: string;
  author: 'operator' | 'worker';
  /** Supplied with the run, and not yet judged by the step that would have written it. */
  given?: boolean;
}

/** One line of work, with its own code, artifacts and receipts: the run itself, or one task. */
export interface Scope {
  id: string;
  parent?: Scope;
  item?: Item;
  candidate: Candidate;
  /** The last commit that the engine put in place of the candidate; a workspace made before it is out of date. */
  origin: string;
  /** The last tree that passed, against which a step's edits are measured. */
  accepted: string;
  merge?: Merge;
  /** `built` is the tree that the builder left, before any merge. */
  landed?: { onto: string; commit: string; built: string };
  /** Every agent that has changed its code. */
  builders: AgentStamp[];
  artifacts: Map<string, Artifact>;
  /** The latest of each step. */
  receipts: Map<string, Receipt>;
  /** Every STEP.OUTCOME so far, in order. */
  history: string[];
  /** Entries so far to each step, by frame and step. */
  entries: Map<string, number>;
  findings: number;
  confirmed: Confirmed[];
  dismissed: Dismissed[];
  /** Instruction files whose change neither a reviewer nor the operator has been shown. */
  unseen: string[];
  /** Why a person must see its change. */
  doubts: string[];
  overrides: Override[];
  /** The last of `verifications`. */
  verification?: Verification;
  verifications: Verification[];
}

export type Deferral = Pick<EntryOf<'step.deferred'>, 'until' | 'reason' | 'daily'>;

export interface Attempt {
  number: number;
  lock?: string;
  clock?: { ms: number; deadline: number };
  /** Whether a step within this one has changed the code, which its `requires` then no longer speak of. */
  changedCode?: boolean;
  items?: Item[];
  call?: { prompt: Hash; product: Product };
  /** What the call under way has been charged so far. */
  metered?: Usage;
  /** Set while it waits for an agent's limit to reset. */
  deferred?: Deferral;
  deferrals?: number;
  question?: Question;
  product?: Product;
  /** Whether the repros in its review have been run. */
  tried?: boolean;
  /** Set once the operator has passed it in place of its gates. */
  override?: { why: string; outcome: string };
  /** The operator's answers to its gates' questions. */
  rulings?: EntryOf<'step.ruled'>[];
  verification?: Verification;
}

export interface Refusal {
  gate: string;
  feedback: Hash;
  summary: string;
  /** What was refused, or else the last thing that was. */
  artifact?: Hash;
  /** The refusal before this one, if no pass came between them. */
  previous?: Refusal;
}

export interface End {
  status: 'done' | 'failed';
  outcome: string;
  /** The outcome, deepest in the calls, that led here. */
  cause: string;
  reason?: string;
}

/** One running workflow: the run's own, a called one, or one item of an `each`. */
export interface Frame {
  id: string;
  parent?: Frame;
  children: Map<string, Frame>;
  scope: Scope;
  step: string;
  attempt?: Attempt;
  /** What the gate that led to this step printed. */
  lead?: string;
  refusal?: Refusal;
  /** Steps whose receipts were still fresh at a rewind, and need not be earned again. */
  keep: string[];
  end?: End;
}

export interface Task {
  item: Item;
  frame?: Frame;
}

export interface RunState {
  start: EntryOf<'run.started'>;
  bundle: Hash;
  base?: EntryOf<'run.measured'>;
  /** What has landed. The run's branch is a view of this. */
  trunk: { commit: string; tree: string };
  /** Every commit that the run's branch has stood at. */
  trunks: string[];
  root: Frame;
  frames: Map<string, Frame>;
  /** The frames that have not ended. Only these can have an attempt. */
  open: Set<Frame>;
  scopes: Map<string, Scope>;
  /** By the id of the task's frame. */
  tasks: Map<string, Task>;
  /** The latest plan, until an `each` step lists its tasks. */
  planned?: Product['planned'];
  caps: Caps;
  spent: Spent;
  parked?: { cause: ParkCause; reason: string; frame?: string; seq: number };
  aborted?: { why?: string };
  delivered?: string;
}

export const childId = (frame: Frame, item?: string): string => `${frame.id}${frame.step}${item ? `[${item}]` : ''}/`;

export const entriesTo = (frame: Frame): number => frame.scope.entries.get(frame.id + frame.step) ?? 0;

export const lineage = (frame: Frame): Frame[] => (frame.parent ? [...lineage(frame.parent), frame] : [frame]);

export const artifactIn = (scope: Scope, name: string): Artifact | undefined =>
  scope.artifacts.get(name) ?? (scope.parent && artifactIn(scope.parent, name));

/** The innermost frames that have not ended: where the run stands. */
export function activeFrames(frame: Frame): Frame[] {
  if (frame.end) return [];
  const inner = [...frame.children.values()].flatMap(activeFrames);
  return inner.length > 0 ? inner : [frame];
}

export const isOver = (state: RunState): boolean => Boolean(state.root.end ?? state.aborted);

/** The earliest deadline of this attempt and of those it runs within. */
export const deadlineOf = (frame: Frame): number =>
  Math.min(...lineage(frame).map(({ attempt }) => attempt?.clock?.deadline ?? Number.POSITIVE_INFINITY));

/** "T1 forge", or the step alone outside a task. */
export const placeOf = ({ scope, step }: Frame): string => (scope.item ? `${scope.item.id} ${step}` : step);

export const hasLanded = (state: RunState): boolean => state.trunk.commit !== state.start.base.commit;

/** The attempts that wait for a decision or an answer. */
export const openQuestions = (state: RunState): (Attempt & { question: Question })[] =>
  (state.aborted ? [] : activeFrames(state.root)).flatMap(({ attempt }) =>
    attempt?.question ? { ...attempt, question: attempt.question } : [],
  );

/** The attempts that wait for an agent's limit to reset. */
export const deferrals = (state: RunState): Deferral[] =>
  (state.aborted ? [] : activeFrames(state.root)).flatMap(({ attempt }) => attempt?.deferred ?? []);

/** Instruction files whose change landed without anyone having been shown it. */
export const landedUnseen = (state: RunState): string[] => [
  ...new Set([...state.scopes.values()].flatMap(({ landed, unseen }) => (landed ? unseen : []))),
];

export const landedTasks = (state: RunState): string[] =>
  [...state.tasks.values()].filter(({ frame }) => frame?.scope.landed).map(({ item }) => item.id);

/** The code that gates look at: the merge while one is on trial, and otherwise the candidate. */
export const subjectOf = ({ candidate, merge }: Scope): Candidate =>
  merge ? { fork: merge.onto, commit: merge.commit, tree: merge.tree } : candidate;
