import type { Entry, RunEvent, Usage } from './events.ts';
import type { Rules } from './receipts.ts';
import { dollars, elapsed, grouped, NOTHING_SPENT, type Spent, withCall } from './spending.ts';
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

/** The money that a daily budget counts: what was billed, and a dollar for each million tokens at an unknown price. */
export const chargeOf = ({ billedUsd, unpricedTokens }: Spent): number =>
  billedUsd + unpricedTokens / UNPRICED_TOKENS_PER_DOLLAR;

/** What a run was charged from one time to another. A call that spans either counts for what it reported between them. */
export function chargedBetween(entries: Entry[], from: number, to: number): number {
  const metered = new Map<string, Usage>();
  let spent = NOTHING_SPENT;
  for (const entry of entries) {
    if (entry.type === 'step.metered' || entry.type === 'step.spent') {
      const at = Date.parse(entry.at);
      if (at >= from && at < to) spent = withCall(spent, entry.usage, metered.get(entry.frame));
    }
    if (entry.type === 'step.metered') metered.set(entry.frame, entry.usage);
    else if (entry.type === 'step.spent' || entry.type === 'step.called') metered.delete(entry.frame);
  }
  return Math.max(0, chargeOf(spent));
}
