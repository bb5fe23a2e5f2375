import { findLine } from '../engine/line/folders.ts';
import { mapRuns } from '../engine/runs.ts';
import type { Usage } from '../workflow/events.ts';
import { describeCost, elapsed, NOTHING_SPENT, withCall, withTotal } from '../workflow/spending.ts';
import { type Call, callsIn } from './calls.ts';
import { flag, ofRun, operation } from './operation.ts';
import { targetRun } from './target.ts';

export default operation({ ...ofRun, all: flag }, (input, surface) => {
  const line = findLine(surface.cwd, input.line);
  const records = input.all ? mapRuns(line, surface.notice, (record) => record).reverse() : [targetRun(input, surface)];
  const calls = records.flatMap(({ entries }) => callsIn(entries));
  const totalsBy = (key: 'agent' | 'step') =>
    [...new Set(calls.map((call) => call[key]))].map((name) => ({
      name,
      ...sumOf(calls.filter((call) => call[key] === name)),
    }));
  return {
    runs: records.map(({ state }) => state.start.run),
    attempts: calls.map(({ usage, ...call }) => {
      const { cost, time } = sumOf([{ ...call, usage }]);
      return { ...call, ...knownOrNull(usage), cost, time };
    }),
    agents: totalsBy('agent'),
    steps: totalsBy('step'),
    total: sumOf(calls),
  };
});

/** A review that came from the cache was no call, and cost nothing. */
const knownOrNull = (usage: Usage = { inputTokens: 0, cachedTokens: 0, outputTokens: 0, usd: 0, ms: 0 }) => ({
  inputTokens: usage.inputTokens ?? null,
  cachedTokens: usage.cachedTokens ?? null,
  outputTokens: usage.outputTokens ?? null,
  usd: usage.usd ?? null,
  billed: usage.billed ?? null,
  ms: usage.ms ?? null,
});

function sumOf(calls: Call[]) {
  const spent = calls.reduce((sum, { usage }) => (usage ? withCall(sum, usage) : sum), NOTHING_SPENT);
  const cost = spent.calls > 0 ? describeCost(spent) : 'no call';
  return { ...withTotal(spent), reused: calls.length - spent.calls, cost, time: elapsed(spent.ms) };
}
