import type { Usage } from './events.ts';

/** Sums over calls. The dollars are those that are known: `unpricedCalls` says how many calls they leave out. */
export interface Spent {
  billedUsd: number;
  notionalUsd: number;
  calls: number;
  unpricedCalls: number;
  estimatedCalls: number;
  inputTokens: number;
  outputTokens: number;
  /** Tokens that were billed to a key at an unknown price. */
  unpricedTokens: number;
  ms: number;
}

export const NOTHING_SPENT: Spent = {
  billedUsd: 0,
  notionalUsd: 0,
  calls: 0,
  unpricedCalls: 0,
  estimatedCalls: 0,
  inputTokens: 0,
  outputTokens: 0,
  unpricedTokens: 0,
  ms: 0,
};

const rounded = (amount: number) => Number(amount.toFixed(8));

function shareOf(usage?: Usage): Spent {
  if (!usage) return NOTHING_SPENT;
  const { usd, billed, inputTokens = 0, outputTokens = 0, ms = 0 } = usage;
  const isUnpriced = usd === undefined;
  return {
    billedUsd: billed ? (usd ?? 0) : 0,
    notionalUsd: billed ? 0 : (usd ?? 0),
    calls: 1,
    unpricedCalls: isUnpriced ? 1 : 0,
    estimatedCalls: usage.estimated ? 1 : 0,
    inputTokens,
    outputTokens,
    unpricedTokens: isUnpriced && billed ? inputTokens + outputTokens : 0,
    ms,
  };
}

/** `spent` with one more call. If that call is in it already, `earlier` is what it was counted as. */
export function withCall(spent: Spent, usage: Usage, earlier?: Usage): Spent {
  const [added, removed] = [shareOf(usage), shareOf(earlier)];
  const sum = { ...spent };
  for (const key of Object.keys(sum) as (keyof Spent)[]) {
    sum[key] = rounded(spent[key] + added[key] - removed[key]);
  }
  return sum;
}

export const withTotal = (spent: Spent) => ({
  ...spent,
  usd: spent.unpricedCalls > 0 ? null : rounded(spent.billedUsd + spent.notionalUsd),
});

/** Small amounts keep enough digits not to read as nothing. */
export const dollars = (usd: number): string =>
  `$${usd.toFixed(usd > 0 ? Math.min(8, Math.max(2, 1 - Math.floor(Math.log10(usd)))) : 2).replace(/(?<=\.\d\d+?)0+$/, '')}`;

export const grouped = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

export function elapsed(ms: number): string {
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)}s`;
  const minutes = Math.floor(ms / 60_000);
  return minutes < 60 ? `${minutes}m ${Math.floor(ms / 1000) % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** Such as "$0.42 billed; unknown for 2 calls". */
export function describeCost({ billedUsd, notionalUsd, calls, unpricedCalls, estimatedCalls }: Spent): string {
  if (unpricedCalls === calls) return 'unknown';
  const parts = [
    billedUsd > 0 && `${dollars(billedUsd)} billed`,
    notionalUsd > 0 && `${dollars(notionalUsd)} notional, on a subscription`,
    estimatedCalls > 0 && `estimated for ${estimatedCalls} of ${calls} calls`,
    unpricedCalls > 0 && `unknown for ${unpricedCalls} of ${calls} calls`,
  ];
  return parts.filter(Boolean).join('; ') || dollars(0);
}

export function describeSpending(spent: Spent): string {
  const { inputTokens, outputTokens, ms } = spent;
  const tokens =
    inputTokens + outputTokens > 0 ? `${grouped(inputTokens)} tokens in and ${grouped(outputTokens)} out, ` : '';
  return `${describeCost(spent)} (${tokens}${elapsed(ms)} of agents' time)`;
}
