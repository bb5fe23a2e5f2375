import type { Entry, EntryOf, Receipt } from './events.ts';
import { gateFile, type Step } from './flow.ts';
import { firstStep, stepAfter } from './machine.ts';
import { overridable } from './override.ts';
import { flowOf, type Rules, staleness, stepOf, unmet } from './receipts.ts';
import { type Attempt, childId, type Frame, lineage, type RunState } from './state.ts';

/** Why `entry` could not have followed from `state` under `rules`. This checks a ledger; it takes no part in writing one. */
export function breachOf(state: RunState, rules: Rules, entry: Entry): string | undefined {
  if (entry.type === 'frame.opened') {
    const { child } = stepOf(rules, state.frames.get(entry.parent) as Frame);
    return child && entry.first === firstStep(child) ? undefined : `no workflow starts at ${entry.first} there`;
  }
  const frame = 'frame' in entry && entry.frame ? state.frames.get(entry.frame) : undefined;
  if (!frame) return undefined;
  const unmetAt = (at: Frame) =>
    stepOf(rules, at)
      .requires.map((name) => unmet(state, rules, at.scope, name))
      .find(Boolean);

  switch (entry.type) {
    case 'step.started':
      return entry.step === frame.step ? unmetAt(frame) : `the run was at ${frame.step}`;
    case 'step.rewound':
      return unmetAt(frame) && frame.scope.receipts.has(entry.to)
        ? undefined
        : `nothing sent the run back to ${entry.to}`;
    case 'step.passed':
      return unlawfulPass(state, rules, frame, entry);
    case 'step.dismissed':
      return frame.attempt?.rulings?.at(-1)?.decision === 'approve' ? undefined : 'the operator did not approve that';
    case 'step.overridden':
      return overridable(state, rules, frame).includes(entry.override.step) ? undefined : 'nothing was held up there';
    case 'code.landed':
      if (entry.tree !== frame.scope.merge?.tree) return 'another tree was on trial';
      return lineage(frame)
        .filter(({ scope, attempt }) => scope === frame.scope && !attempt?.changedCode)
        .map(unmetAt)
        .find(Boolean);
    default:
      return undefined;
  }
}

function unlawfulPass(state: RunState, rules: Rules, frame: Frame, { receipt, to, reused }: EntryOf<'step.passed'>) {
  if (receipt.step !== frame.step) return `the run was at ${frame.step}`;
  if (to !== stepAfter(flowOf(rules, frame), frame.step, receipt.outcome)) {
    return `"${receipt.outcome}" does not lead to ${to}`;
  }
  if (!reused) return unearned(rules, frame, receipt);
  const wasIssued = JSON.stringify(receipt) === JSON.stringify(frame.scope.receipts.get(receipt.step));
  return staleness(state, rules, frame.scope, receipt) ?? (wasIssued ? undefined : 'that receipt was never issued');
}

function unearned(rules: Rules, frame: Frame, receipt: Receipt): string | undefined {
  const { attempt, scope } = frame;
  const step = stepOf(rules, frame);
  if (!attempt) return 'no attempt was under way';
  if (receipt.tree !== scope.candidate.tree) return 'its receipt is for another tree';
  if (receipt.artifact?.hash !== attempt.product?.artifact?.hash) return 'its receipt is for another artifact';
  if (receipt.override !== attempt.override?.why) return 'its receipt does not show the override as it was';
  if (attempt.override)
    return receipt.outcome === attempt.override.outcome ? undefined : 'the operator chose another outcome';
  // A child workflow that failed never reaches its caller's gates.
  const failure = [...frame.children.values()].find(({ end }) => end?.status === 'failed')?.end;
  if (failure) return ['failed', failure.outcome].includes(receipt.outcome) ? undefined : 'its child workflow failed';
  const gate = step.gate.map(gateFile).find((file) => receipt.depends[file] !== rules.hashOf(file));
  return gate ? `${gate} was not the pinned one` : unfinishedWork(frame, step, attempt, receipt.outcome);
}

function unfinishedWork(frame: Frame, { kind, writes }: Step, { product, items }: Attempt, outcome: string) {
  const hasEnded = (item?: string) => frame.children.get(childId(frame, item))?.end;
  switch (kind) {
    case 'gate':
      return undefined;
    case 'approve':
      return product?.decision === outcome ? undefined : `the operator did not decide "${outcome}"`;
    case 'call':
      return hasEnded() ? undefined : 'its child workflow had not ended';
    case 'each':
      return items?.every(({ id, done }) => done || hasEnded(id)) ? undefined : 'not every task was done';
    default:
      return product && !product.fault && (!writes || product.artifact)
        ? undefined
        : 'its worker left nothing to judge';
  }
}
