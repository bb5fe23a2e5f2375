import type { Decision } from './flow.ts';

/** The SHA-256 of a stored document. */
export type Hash = string;

/** The code under judgement: a snapshot, and the commit that its change is measured from. */
export interface Candidate {
  fork: string;
  commit: string;
  tree: string;
}

/** A candidate merged with the run's branch as it stood at `onto`. */
export interface Merge {
  onto: string;
  commit: string;
  tree: string;
  conflicts: string[];
}

export interface AgentStamp {
  name: string;
  use: string;
  model?: string;
  family: string;
  /** Set on a review by a model of the builder's family. */
  sameFamily?: boolean;
  /** The agent whose fallback this is. */
  standsInFor?: string;
}

/** What one call to an agent used. Whatever is missing is unknown, not zero. */
export interface Usage {
  /** Cached tokens included. */
  inputTokens?: number;
  cachedTokens?: number;
  outputTokens?: number;
  usd?: number;
  /** False for a subscription, whose cost is notional. */
  billed?: boolean;
  /** The tokens were worked out from the size of the text. */
  estimated?: boolean;
  /** The model that answered, if the agent said. */
  model?: string;
  ms?: number;
}

/** A finding whose repro failed on `tree`. From then on, that repro is one of the task's checks. */
export interface Confirmed {
  id: string;
  severity: string;
  claim: string;
  repro: string;
  /** The name of the artifact that raised it. */
  review: string;
  tree: string;
}

/** A finding that the operator has set aside. */
export interface Dismissed {
  id: string;
  claim: string;
  repro?: string;
}

/** What a run may use. `time` is its agents' working time, in milliseconds. */
export interface Caps {
  attempts?: number;
  usd?: number;
  tokens?: number;
  time?: number;
}

/** What a step's worker left for its gates. */
export interface Product {
  artifact?: { name: string; hash: Hash; author: 'operator' | 'worker' };
  /** The tasks in that artifact, if it is a task list. */
  planned?: Pick<Item, 'id' | 'title' | 'done'>[];
  /** Why there is nothing to judge, such as a missing or malformed artifact. */
  fault?: Hash;
  agent?: AgentStamp;
  decision?: Decision;
  /** The hash of each input that the worker was given. */
  inputs?: Record<string, Hash>;
  /** The parts of the bundle that the worker ran under. */
  depends?: Record<string, Hash>;
  /** Where a review is kept in the verdict cache, and whether it came from there. */
  cache?: { key: Hash; hit: boolean };
  /** Instruction files whose change was left out of this reviewer's diff. */
  withheld?: string[];
  /** Set on work that is judged again, if it was done with no sandbox. */
  unconfined?: boolean;
}

export interface Receipt {
  step: string;
  outcome: string;
  fork: string;
  tree: string;
  merge?: Pick<Merge, 'onto' | 'tree'>;
  inputs: Record<string, Hash>;
  artifact?: Product['artifact'];
  evidence?: Hash;
  bundle: Hash;
  /** The parts of that bundle which the pass rests on. */
  depends: Record<string, Hash>;
  agent?: AgentStamp;
  confinement: 'none' | 'bubblewrap' | 'sandbox-exec';
  /** Sockets that the sandbox left open, each a way out of it. */
  sockets?: string[];
  /** What this step's verification could not show. */
  missing?: Guarantee[];
  /** The operator's reason, if they and not the gates passed the step. */
  override?: string;
}

export interface TestCounts {
  total: number;
  passed: number;
  failed: number;
  skipped: number;
}

/** What a verification shows when it can: that each of the base's tests ran, and that the runner can still say no. */
export type Guarantee = 'every-test' | 'control' | 'new-tests';

export interface Verification {
  tree: string;
  /** Each command that was not green, and why. */
  problems: string[];
  tests: TestCounts;
  evidence: Hash;
  /** The hash of the commands that were run. */
  checks: Hash;
  /** Why a person must see this change although it is green. */
  doubts?: string[];
  fork?: string;
  /** The hash of the sandbox's settings. */
  sandbox?: Hash;
  /** The tests that failed, and each command that was red with none. Undefined if the commands were not run. */
  red?: string[];
  /** Those that have ended both ways on this tree. */
  flaky?: string[];
  /** Set if the change touches tests, their data or their runner: whether it only adds to them. */
  judge?: 'extended' | 'altered';
  /** How the change does against the base: the part of the evidence that a second run does not repeat. */
  account?: Hash;
  missing?: Guarantee[];
}

/** The operator's decision that a step passes on `tree`, whatever its gates say. */
export interface Override {
  step: string;
  tree: string;
  why: string;
  /** What stood against it. */
  waived: string[];
}

/** Delivery's merge commit, and how its tree was verified. */
export interface VerifiedMerge extends Pick<Receipt, 'confinement' | 'sockets'> {
  commit: string;
  tree: string;
  parents: string[];
  tests: TestCounts;
  evidence: Hash;
  missing?: Guarantee[];
}

export type Question =
  | { kind: 'decision'; request: string; text: string; choices: Decision[]; draft?: string; byGate?: boolean }
  | { kind: 'inbox'; request: string; persona: string; path: string; answerIn: string; workspace: string };

export interface Item {
  id: string;
  title: string;
  needs: string[];
  priority?: number;
  done: boolean;
  flags: string[];
  checks: string[];
  task: Hash;
}

export type ParkCause = 'attempts' | 'money' | 'tokens' | 'agent-time' | 'time' | 'paused' | 'fault' | 'disk';

export interface RunStarted {
  type: 'run.started';
  format: number;
  run: string;
  workflow: string;
  title: string;
  /** `project` is the project's folder, if that is not the top. */
  repository: { root: string; gitDir: string; project?: string };
  base: { branch: string; commit: string; tree: string };
  branch: string;
  bundle: Hash;
  candidate: Candidate;
  inputs: Record<string, Hash>;
  first: string;
  jobs: number;
  /** The operator's own task list; `tracked` is its path in the base, if the base holds the same text. */
  taskFile?: { path: string; tracked?: string };
  onlyTask?: string;
  /** Identifies the dropped goal that it was started for. */
  drop?: string;
}

export type RunEvent =
  | RunStarted
  | { type: 'run.parked'; cause: ParkCause; reason: string; frame?: string }
  | ({ type: 'run.resumed' } & Caps)
  | { type: 'run.repinned'; bundle: Hash; changed: string[] }
  /** How the base does. `failing` has its red tests and commands. */
  | { type: 'run.measured'; tests: TestCounts; failing: string[] }
  | { type: 'run.aborted'; why?: string }
  | { type: 'run.delivered'; commit: string; evidence?: Hash; merge?: VerifiedMerge }
  | { type: 'frame.opened'; frame: string; parent: string; first: string; item?: string }
  | { type: 'step.started'; frame: string; step: string; attempt: number; lock?: string; timeoutMs?: number }
  | { type: 'step.listed'; frame: string; items: Item[] }
  | { type: 'step.called'; frame: string; prompt: Hash; product: Product; question?: Question }
  /** The totals so far of a call that is under way. They stand if a crash keeps its `step.spent` from being written. */
  | { type: 'step.metered'; frame: string; usage: Usage }
  | { type: 'step.spent'; frame: string; usage: Usage; trouble?: string }
  /** `daily` is the line's daily budget, if that was spent. */
  | { type: 'step.deferred'; frame: string; until: string; reason: string; daily?: number }
  | { type: 'step.woken'; frame: string }
  | { type: 'step.worked'; frame: string; product: Product; candidate?: Candidate; findings?: number }
  /** `review` takes the place of the step's artifact: it is the same review, with each finding's proof. */
  | { type: 'step.tried'; frame: string; review: Hash; proofs: Record<string, string>; confirmed: Confirmed[] }
  | { type: 'step.asked'; frame: string; prompt: Hash; question: Question }
  | { type: 'step.ruled'; frame: string; question: string; decision: Decision; why?: Hash }
  | { type: 'step.dismissed'; frame: string; findings: Dismissed[]; review?: Hash }
  | { type: 'step.overridden'; frame: string; override: Override; outcome: string; artifact?: Product['artifact'] }
  | { type: 'step.verified'; frame: string; verification: Verification }
  | { type: 'step.refused'; frame: string; gate: string; feedback: Hash; summary: string; final?: boolean }
  | { type: 'step.passed'; frame: string; receipt: Receipt; to: string; note?: string; reused?: boolean }
  | { type: 'step.rewound'; frame: string; to: string; why: string; keep: string[]; product?: Product }
  | { type: 'code.edited'; frame: string; candidate: Candidate }
  | { type: 'code.merged'; frame: string; merge: Merge }
  | { type: 'code.rebased'; frame: string; candidate: Candidate }
  | { type: 'code.landed'; frame: string; commit: string; tree: string; trunk: { commit: string; tree: string } };

export type Entry = RunEvent & { seq: number; at: string };

export type EntryOf<Type extends RunEvent['type']> = Extract<Entry, { type: Type }>;
