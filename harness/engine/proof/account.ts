import { basename, isAbsolute } from 'node:path';
import { formatOf } from '../../artifacts/formats.ts';
import type { AgentStamp, Entry, Receipt } from '../../workflow/events.ts';
import { type Rules, staleness } from '../../workflow/receipts.ts';
import type { Frame, RunState, Scope } from '../../workflow/state.ts';
import type { Publish } from './public-text.ts';
import { overridesOf, withOuter } from './scopes.ts';

/** A run as it stood just before one of its entries. */
export interface Moment {
  state: RunState;
  rules: Rules;
  /** Each scope's decisions so far. */
  approvals: Map<Scope, object[]>;
  publish: Publish;
}

/** What the task in `scope` went through on its way to landing as `tree`. */
export function accountOf({ state, rules, approvals, publish }: Moment, scope: Scope, tree: string) {
  const scopes = withOuter(scope);
  const isStale = (receipt: Receipt) => Boolean(staleness(state, rules, scope, receipt));
  const reviews = [...scope.receipts.values()].filter(
    ({ artifact }) => formatOf(artifact?.name ?? '').kind === 'review',
  );
  const verification = scope.verifications.findLast((one) => one.tree === tree);
  return {
    bundle: state.bundle,
    receipts: scopes.flatMap((owner) =>
      [...owner.receipts.values()].map((receipt) => ({
        ...showReceipt(receipt, publish),
        ...(owner === scope ? { stale: isStale(receipt) } : { ofRun: true }),
      })),
    ),
    builders: [...new Map(scope.builders.map((agent) => [agent.name, showAgent(agent, publish)])).values()],
    reviewers: reviews.flatMap(({ agent, step, outcome, artifact }) => {
      if (!agent) return [];
      const stale = isStale(scope.receipts.get(step) as Receipt);
      const sameFamily = Boolean(agent.sameFamily);
      return { step, outcome, ...showAgent(agent, publish), sameFamily, stale, review: artifact?.hash };
    }),
    approvals: scopes.flatMap((owner) => approvals.get(owner) ?? []),
    overrides: overridesOf(scope).map(({ step, tree, why, waived }) => ({
      step,
      tree,
      why: publish(why),
      waived: waived.map(publish),
    })),
    doubts: scope.doubts.map(publish),
    unseen: scope.unseen,
    tests: verification && { ...verification.tests },
    flaky: verification?.flaky?.map(publish),
    evidence: verification?.evidence,
  };
}

function showReceipt(receipt: Receipt, publish: Publish) {
  const { step, outcome, tree, merge, depends, agent, confinement, sockets, missing, override } = receipt;
  const gates = Object.fromEntries(Object.entries(depends).filter(([part]) => part.startsWith('gates/')));
  return {
    step,
    outcome,
    tree: merge?.tree ?? tree,
    // The gates of an overridden step did not pass.
    ...(override === undefined ? { gates } : { override: publish(override) }),
    agent: agent?.name,
    confinement,
    sockets: sockets?.map(publish),
    missing,
  };
}

/** A local server may know its model by the path of a file. */
const showAgent = ({ name, use, family, model, standsInFor }: AgentStamp, publish: Publish) => ({
  agent: name,
  use,
  family,
  model: model && publish(isAbsolute(model) ? basename(model) : model),
  standsInFor,
});

/** Adds what `entry` decides, if anything, to its scope's approvals. */
export function noteApprovals({ state, approvals, publish }: Moment, entry: Entry): void {
  const found = decisionsIn(entry, publish);
  if (found.length === 0 || !('frame' in entry)) return;
  const { scope, step } = state.frames.get(entry.frame as string) as Frame;
  const context = { step, tree: scope.candidate.tree, record: entry.seq, at: entry.at };
  approvals.set(scope, [...(approvals.get(scope) ?? []), ...found.map((one) => ({ ...one, ...context }))]);
}

function decisionsIn(entry: Entry, publish: Publish): object[] {
  switch (entry.type) {
    case 'step.worked':
      return entry.product.decision ? [{ kind: 'decision', by: 'operator', decision: entry.product.decision }] : [];
    case 'step.ruled':
      return [{ kind: 'ruling', by: 'operator', decision: entry.decision, question: publish(entry.question) }];
    case 'step.dismissed':
      return entry.findings.map(({ id, claim }) => ({ kind: 'dismissal', by: 'operator', id, claim: publish(claim) }));
    case 'step.passed': {
      const { artifact, agent, outcome } = entry.receipt;
      return artifact?.name === 'audit' && !entry.reused ? [{ kind: 'audit', by: agent?.name, decision: outcome }] : [];
    }
    default:
      return [];
  }
}
