import type { RunEvent } from './events.ts';
import type { Rules } from './receipts.ts';
import type { Frame, RunState } from './state.ts';

export const budgetOf = (state: RunState, rules: Rules): number => state.caps.usd ?? rules.budget.usd;

export const isOverBudget = (state: RunState, rules: Rules): boolean =>
  state.spent.billedUsd > 0 && state.spent.billedUsd >= budgetOf(state, rules);

export const overBudget = (state: RunState, rules: Rules, frame: Frame): RunEvent => ({
  type: 'run.parked',
  cause: 'money',
  reason: `The run has spent $${state.spent.billedUsd.toFixed(2)} of its $${budgetOf(state, rules).toFixed(2)} budget.`,
  frame: frame.id,
});
