import type { Entry, Receipt } from './events.ts';
import { gateFile } from './flow.ts';
import { stepAfter } from './machine.ts';
import { flowOf, type Rules, staleness, stepOf, unmet } from './receipts.ts';
import { type Frame, lineage, type RunState } from './state.ts';

/** Why `entry` could not have followed from `state` under `rules`. This checks a ledger; it takes no part in writing one. */
export function breachOf(state: RunState, rules: Rules, entry: Entry): string | undefined {
  const frame = 'frame' in entry && entry.frame ? state.frames.get(entry.frame) : undefined;
  if (!frame) return undefined;
  const unmetAt = (at: Frame) =>
    stepOf(rules, at)
      .requires.map((name) => unmet(state, rules, at.scope, name))
      .find(Boolean);

  if (entry.type === 'step.started') return entry.step === frame.step ? unmetAt(frame) : `the run was at ${frame.step}`;
  if (entry.type === 'code.landed') {
    if (entry.tree !== frame.scope.merge?.tree) return 'another tree was on trial';
    return lineage(frame)
      .filter(({ scope, attempt }) => scope === frame.scope && !attempt?.changedCode)
      .map(unmetAt)
      .find(Boolean);
  }
  if (entry.type !== 'step.passed') return undefined;
  const { receipt, to, reused } = entry;
  if (receipt.step !== frame.step) return `the run was at ${frame.step}`;
  if (to !== stepAfter(flowOf(rules, frame), frame.step, receipt.outcome))
    return `"${receipt.outcome}" does not lead to ${to}`;
  return reused ? staleness(state, rules, frame.scope, receipt) : unearned(rules, frame, receipt);
}

function unearned(rules: Rules, frame: Frame, receipt: Receipt): string | undefined {
  const { attempt, scope } = frame;
  if (!attempt) return 'no attempt was under way';
  if (receipt.tree !== scope.candidate.tree) return 'its receipt is for another tree';
  if (receipt.artifact?.hash !== attempt.product?.artifact?.hash) return 'its receipt is for another artifact';
  const gate = stepOf(rules, frame)
    .gate.map(gateFile)
    .find((file) => receipt.depends[file] !== rules.hashOf(file));
  return gate && `${gate} was not the pinned one`;
}
