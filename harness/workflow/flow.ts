import type { StepSource } from './schema.ts';
import { NAME } from './spelling.ts';
import type { Locate } from './yaml-source.ts';

export const DONE = '$done';
export const FAILED = '$failed';
export const isEnd = (target: string) => target === DONE || target === FAILED;

/** The outcomes that say only how a child workflow ended. */
export const isStatus = (outcome: string) => outcome === 'done' || outcome === 'failed';

export const DECISIONS = ['approve', 'reject', 'audit'] as const;
export type Decision = (typeof DECISIONS)[number];

/** The outcome of a step whose last gate declares none. */
export const PLAIN_OUTCOME = 'passed';

/** Inputs that the engine derives, so that any step may read them. */
export const DERIVED_INPUTS = ['diff', 'evidence', 'checks'] as const;

/** The input that each item of an `each` list arrives as. */
export const ITEM_INPUT = 'task';

/** The artifact that holds an operator's reason for rejecting. */
export const REJECTION = 'rejection';

export type StepKind = 'gate' | 'persona' | 'run' | 'approve' | 'call' | 'each';

export interface Step extends Omit<StepSource, 'steps'> {
  id: string;
  /** Unique across a bundle, such as piv-standard/build/forge. */
  key: string;
  kind: StepKind;
  /** Every outcome, and the step or end that it leads to. */
  routes: Record<string, string>;
  child?: Flow;
  locate: Locate;
}

/** A workflow with its calls resolved and its outcomes spelt out. */
export interface Flow {
  name: string;
  inputs: string[];
  first: string;
  steps: Map<string, Step>;
}

export const stepsWithin = (flow: Flow): Step[] =>
  [...flow.steps.values()].flatMap((step) => [step, ...(step.child ? stepsWithin(step.child) : [])]);

/** The outcomes with which a workflow reaches `end`. */
export const endings = (flow: Flow, end: string): string[] =>
  [...flow.steps.values()].flatMap(({ routes }) => Object.keys(routes).filter((outcome) => routes[outcome] === end));

export const gateFile = (name: string) => `gates/${name}.sh`;
export const actionFile = (name: string) => `workflows/actions/${name}.sh`;
export const workflowFile = (name: string) => `workflows/${name}.yaml`;
export const protocolFile = (name: string) => `personas/${name}/protocol.md`;

/** The text of each workflow, gate, action and protocol, by its path in a line. */
export type Files = Record<string, string>;

/** The names for which `fileOf` gives one of `files`. */
export function namesIn(files: Files, fileOf: (name: string) => string): string[] {
  const pattern = new RegExp(`^${fileOf(`(${NAME})`)}$`, 'u');
  return Object.keys(files).flatMap((path) => pattern.exec(path)?.[1] ?? []);
}

const WORD = new RegExp(NAME, 'gu');

/** The words of a `# key: …` comment in a gate. */
export const gateHeader = (script: string, key: string): string[] | undefined =>
  new RegExp(`^# ${key}:(.*)$`, 'm').exec(script)?.[1]?.match(WORD) ?? undefined;

export const gateOutcomes = (script: string): string[] => gateHeader(script, 'outcomes') ?? [PLAIN_OUTCOME];
