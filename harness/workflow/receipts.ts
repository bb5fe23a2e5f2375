import type { Caps, Hash, Product, Receipt } from './events.ts';
import { DERIVED_INPUTS, type Flow, type Step } from './flow.ts';
import { receiptStep } from './machine.ts';
import { artifactIn, type Frame, type RunState, type Scope } from './state.ts';

/** What deciding needs to know of the pinned bundle. */
export interface Rules {
  flow: Flow;
  budget: Caps & { attempts: number; usd: number };
  /** Personas that only inboxes play, whom no cap on spending holds up. */
  unmetered?: string[];
  /** What its processes run under. Unconfined, if this is missing. */
  sandbox?: Pick<Receipt, 'confinement' | 'sockets'>;
  /** The present hash of a part of the bundle, such as gates/ok.sh. */
  hashOf(part: string): Hash | undefined;
}

export const flowOf = (rules: Rules, frame: Frame): Flow =>
  frame.parent ? (stepOf(rules, frame.parent).child as Flow) : rules.flow;

export const stepOf = (rules: Rules, frame: Frame): Step => flowOf(rules, frame).steps.get(frame.step) as Step;

export const stepPart = (step: Step) => `step:${step.key}`;

export const hashesOf = (rules: Rules, parts: string[]): Record<string, Hash> =>
  Object.fromEntries(parts.map((part) => [part, rules.hashOf(part) as Hash]));

export function issueReceipt(
  state: RunState,
  rules: Rules,
  frame: Frame,
  outcome: string,
  parts: string[] = [],
): Receipt {
  const { candidate, merge } = frame.scope;
  const { missing } = frame.attempt?.verification ?? {};
  const { artifact, agent, inputs = {}, depends, unconfined }: Product = frame.attempt?.product ?? {};
  return {
    step: frame.step,
    outcome,
    fork: candidate.fork,
    tree: candidate.tree,
    merge: merge && { onto: merge.onto, tree: merge.tree },
    inputs,
    artifact,
    evidence: frame.attempt?.verification?.evidence,
    bundle: state.bundle,
    depends: { ...depends, ...hashesOf(rules, [stepPart(stepOf(rules, frame)), ...parts]) },
    agent,
    // Whoever answers an inbox works outside the sandbox.
    ...((agent?.use !== 'inbox' && !unconfined && rules.sandbox) || { confinement: 'none' }),
    missing: missing?.length ? missing : undefined,
    override: frame.attempt?.override?.why,
  };
}

/** Why a receipt no longer holds, or undefined if it is fresh. */
export function staleness(state: RunState, rules: Rules, scope: Scope, receipt: Receipt): string | undefined {
  if (receipt.tree !== scope.candidate.tree) return 'the code changed after it passed';
  if (receipt.fork !== scope.candidate.fork) return 'the change now starts from another commit';
  if (receipt.merge && (receipt.merge.tree !== scope.merge?.tree || receipt.merge.onto !== state.trunk.commit)) {
    return "the run's branch moved after it passed";
  }
  const documents = { ...receipt.inputs, ...(receipt.artifact && { [receipt.artifact.name]: receipt.artifact.hash }) };
  for (const [name, hash] of Object.entries(documents)) {
    // Derived inputs follow from the code and the bundle, which are checked here themselves.
    if ((DERIVED_INPUTS as readonly string[]).includes(name)) continue;
    if (artifactIn(scope, name)?.hash !== hash) return `"${name}" changed after it passed`;
  }
  const part = Object.keys(receipt.depends).find((key) => rules.hashOf(key) !== receipt.depends[key]);
  return part && `${part} changed after it passed`;
}

/** Why the receipt named STEP.OUTCOME opens no door now, or undefined if it does. */
export function unmet(state: RunState, rules: Rules, scope: Scope, name: string): string | undefined {
  const receipt = scope.receipts.get(receiptStep(name));
  if (!receipt || `${receipt.step}.${receipt.outcome}` !== name) return `${name} was not earned`;
  const stale = staleness(state, rules, scope, receipt);
  return stale && `${name} is stale: ${stale}`;
}

/** Such as "skeptic.satisfied by local (qwen, bubblewrap)". */
export function describeReceipt({ step, outcome, agent, confinement, sockets, missing, override }: Receipt): string {
  const stamps = [
    agent?.family !== 'unknown' && agent?.family,
    agent?.sameFamily && 'same-family',
    confinement === 'none' ? 'unconfined' : confinement,
    ...(sockets ?? []).map((path) => `socket ${path}`),
    missing && `not shown: ${missing.join(' ')}`,
    override && 'OVERRIDDEN',
  ];
  return `${step}.${outcome}${agent ? ` by ${agent.name}` : ''} (${stamps.filter(Boolean).join(', ')})`;
}
