import type { Step } from './flow.ts';
import { receiptStep } from './machine.ts';
import { flowOf, type Rules } from './receipts.ts';
import type { Frame, RunState } from './state.ts';

/**
 * The steps that an operator could pass to get a held-up frame going, the likeliest first: the one that it stands at,
 * and the one that sent the same code back to a builder.
 */
export function overridable({ parked }: RunState, rules: Rules, frame: Frame): string[] {
  const { scope, attempt, refusal } = frame;
  if (parked?.frame !== frame.id && !attempt?.question) return [];
  const { steps } = flowOf(rules, frame);
  const here = steps.get(frame.step) as Step;
  const last = scope.receipts.get(receiptStep(scope.history.at(-1) ?? '.'));
  const sender = last && steps.get(last.step);
  const isBuilder = here.edits.length > 0;
  const wasSentBack = isBuilder && scope.receipts.has(here.id) && last?.tree === scope.candidate.tree;
  const hasWork = !isBuilder || refusal || attempt?.product;
  return [hasWork && here, wasSentBack && sender?.routes[last.outcome] === here.id && sender].flatMap((step) =>
    step && (step.kind === 'persona' || step.kind === 'gate') ? step.id : [],
  );
}
