import { statSync } from 'node:fs';
import type { Agent, InboxAgent } from '../../agents/agent.ts';
import { bills } from '../../agents/bills.ts';
import type { Trouble } from '../../agents/call.ts';
import { ledgerPath, readLedger } from '../../ledger/read.ts';
import { stampOf } from '../../system/drops.ts';
import { allowedEnvironment } from '../../system/environment.ts';
import { messageOf } from '../../system/errors.ts';
import { budgetOf, chargedBetween, overrunOf } from '../../workflow/budget.ts';
import { dollars } from '../../workflow/spending.ts';
import { currentConfig } from '../line/current.ts';
import type { Run } from '../run.ts';
import { runFolder, runNumbers } from '../runs.ts';

/** An agent is told what is left to a hundredth of a cent, and may stop that far short. */
const ROUNDING_USD = 0.0001;

type Limit = Extract<Trouble, { kind: 'limit' }>;

export interface Day {
  budget: number;
  spent: number;
  endsAt: number;
}

/** What each ledger that has been written to today holds of today's spending. */
let counted = { day: 0, at: 0, runs: '', ledgers: new Map<string, { stamp: string; usd: number }>() };

function countLedgers({ line, observer }: Run, from: number, to: number): typeof counted {
  const ledgers: typeof counted.ledgers = new Map();
  for (const folder of runNumbers(line).map((number) => runFolder(line, number))) {
    const stats = statSync(ledgerPath(folder), { throwIfNoEntry: false });
    if (!stats?.size || stats.mtimeMs < from) continue;
    const stamp = stampOf(stats);
    const known = counted.day === from ? counted.ledgers.get(folder) : undefined;
    let usd = known?.usd ?? 0;
    try {
      if (known?.stamp !== stamp) usd = chargedBetween(readLedger(folder).entries, from, to);
    } catch (error) {
      observer.notice(`The daily budget may leave out what one run has spent. ${messageOf(error)}`);
    }
    ledgers.set(folder, { stamp, usd });
  }
  return { day: from, at: Date.now(), runs: line.runs, ledgers };
}

/** The line's daily budget, if it has one, and what its ledgers held of today at most `staleMs` ago. */
export function dayOf(run: Run, staleMs = 0): Day | undefined {
  const budget = currentConfig(run.line, run.bundle)?.budget.daily;
  if (budget === undefined) return undefined;
  const [from, endsAt] = [0, 24].map((hour) => new Date().setHours(hour, 0, 0, 0)) as [number, number];
  const isFresh = counted.day === from && counted.runs === run.line.runs && Date.now() - counted.at < staleMs;
  if (!isFresh) counted = countLedgers(run, from, endsAt);
  const others = [...counted.ledgers].filter(([folder]) => folder !== run.folder);
  const spent = others.reduce((sum, [, { usd }]) => sum + usd, chargedBetween(run.ledger.entries, from, endsAt));
  return { budget, spent, endsAt };
}

export const isSpent = ({ budget, spent }: Day): boolean => spent >= budget - ROUNDING_USD;

export const describeDay = ({ budget, spent }: Day): string =>
  `The line has spent ${dollars(spent)} of its ${dollars(budget)} daily budget. To go on today, raise \`budget.daily\` in line.yaml.`;

const leftToRun = ({ state, bundle }: Run) => budgetOf(state, bundle) - state.spent.billedUsd;

/** What the next call may spend. */
export function usdLeftFor(run: Run): number {
  const day = dayOf(run);
  return Math.min(leftToRun(run), day ? day.budget - day.spent : Number.POSITIVE_INFINITY);
}

const limitOf = (day: Day): Limit => ({
  kind: 'limit',
  message: describeDay(day),
  // The day may have ended, or the budget been raised, while the call was being stopped.
  resetAt: isSpent(day) ? day.endsAt : Date.now(),
});

/** Why an agent may not be called today, if so. One that bills nobody always may. */
export function dailyLimitOn(run: Run, agent: Exclude<Agent, InboxAgent>): Limit | undefined {
  const day = dayOf(run);
  if (!day?.spent || !isSpent(day)) return undefined;
  return bills(agent, allowedEnvironment([...run.bundle.config.env, ...agent.env])) ? limitOf(day) : undefined;
}

/** For a call that ran out of money: the day's limit, unless it was the run's own. */
export function dailyLimitAfter(run: Run): Limit | undefined {
  const day = dayOf(run);
  return day && !overrunOf(run.state, run.bundle) && leftToRun(run) > ROUNDING_USD ? limitOf(day) : undefined;
}
