import type { RunEvent } from './events.ts';
import type { Rules } from './receipts.ts';
import { dollars, elapsed, grouped } from './spending.ts';
import type { RunState } from './state.ts';

/** With no price, the money budget cannot hold. Unless tokens have a cap of their own, each dollar allows this many. */
export const UNPRICED_TOKENS_PER_DOLLAR = 1_000_000;

export type Overrun = Pick<Extract<RunEvent, { type: 'run.parked' }>, 'type' | 'cause' | 'reason'>;

type Account = Pick<RunState, 'caps' | 'spent'>;

export const budgetOf = ({ caps }: Account, rules: Rules): number => caps.usd ?? rules.budget.usd;

const parked = (cause: Overrun['cause'], reason: string): Overrun => ({ type: 'run.parked', cause, reason });

export const outOfMoney = (account: Account, rules: Rules): Overrun =>
  parked(
    'money',
    `The run has spent ${dollars(account.spent.billedUsd)} of its ${dollars(budgetOf(account, rules))} budget.`,
  );

/** The cap that has been reached, if any, as the entry that parks the run. Those that bind every agent come first. */
export function overrunOf(account: Account, rules: Rules): Overrun | undefined {
  const { caps, spent } = account;
  const tokens = caps.tokens ?? rules.budget.tokens;
  const used = spent.inputTokens + spent.outputTokens;
  if (tokens && used >= tokens)
    return parked('tokens', `The run has used ${grouped(used)} tokens of its budget of ${grouped(tokens)}.`);
  const time = caps.time ?? rules.budget.time;
  if (time && spent.ms >= time)
    return parked(
      'agent-time',
      `The run's agents have worked for ${elapsed(spent.ms)}, and its budget is ${elapsed(time)}.`,
    );

  const usd = budgetOf(account, rules);
  if (spent.billedUsd > 0 && spent.billedUsd >= usd) return outOfMoney(account, rules);
  if (
    tokens ||
    spent.unpricedTokens === 0 ||
    spent.unpricedTokens < (usd - spent.billedUsd) * UNPRICED_TOKENS_PER_DOLLAR
  )
    return undefined;
  const cause = `${grouped(spent.unpricedTokens)} tokens were billed at an unknown price`;
  const rule = `its ${dollars(usd)} budget allows a million for each dollar left`;
  return parked('money', `${cause}, and ${rule}. Give the agent a \`price\`, or set \`budget.tokens\`.`);
}
