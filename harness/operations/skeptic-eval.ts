import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import type { Agent } from '../agents/agent.ts';
import { Afterwards } from '../engine/calls/afterwards.ts';
import { findLine, lineAt } from '../engine/line/folders.ts';
import { requireSandbox } from '../engine/sandbox/require.ts';
import { ExpectedError, UsageError } from '../system/errors.ts';
import { remove, writeWhole } from '../system/files.ts';
import { plural } from '../system/text.ts';
import { describeSpending, elapsed, NOTHING_SPENT, withTotal } from '../workflow/spending.ts';
import { count, inLine, operation, optionalText } from './operation.ts';
import { bundleFor } from './skeptic-eval/bundle.ts';
import { readCorpus, selectPairs } from './skeptic-eval/corpus.ts';
import { type Bench, reviewChange } from './skeptic-eval/review-change.ts';
import { rowFor } from './skeptic-eval/row.ts';
import { type Case, scoreAll, scoreCase } from './skeptic-eval/score.ts';

export type EvalReport = ReturnType<typeof reportOn>;

const shape = {
  ...inLine,
  agent: optionalText,
  url: z.url({ protocol: /^https?$/, error: 'it must be an http or https address.' }).optional(),
  model: optionalText,
  only: z.array(z.string()).optional(),
  limit: count.optional(),
  save: optionalText,
};

/** Scores a Skeptic on changes whose bugs are known, each reviewed just as a run would have it reviewed. */
export default operation(shape, async (input, surface) => {
  if (input.url && input.agent) throw new UsageError('Give --url or --agent, not both.');
  const labels = input.only?.flatMap((list) => list.split(','));
  const pairs = (labels ? selectPairs(readCorpus(), labels) : readCorpus()).slice(0, input.limit);
  // The twins take turns to go first, as the second gains from a server's prompt cache.
  const changes = pairs.flatMap((pair, at) => [at % 2 === 0, at % 2 === 1].map((hasBug) => ({ pair, hasBug })));
  const folder = input.url && !input.line ? undefined : findLine(surface.cwd, input.line).folder;
  const bundle = await bundleFor(folder, input);

  const home = realpathSync(mkdtempSync(join(tmpdir(), 'dark-factory-')));
  const afterwards = new Afterwards();
  const bench: Bench = { bundle, folder: folder ?? home, home, observer: surface, afterwards, spent: NOTHING_SPENT };
  const cases: Case[] = [];
  function record(stopped?: string): EvalReport {
    const report = reportOn(bench, cases, changes.length, stopped);
    if (input.save) writeWhole(resolve(surface.cwd, input.save), `${JSON.stringify(report, null, 2)}\n`);
    return report;
  }
  try {
    await requireSandbox({ line: lineAt(bench.folder), config: bundle.config });
    const warning = bundle.config.sandbox === 'none' ? ' The agent and its repros run unconfined.' : '';
    surface.notice(`Reviewing ${plural(changes.length, 'change')}.${warning}`);
    for (const { pair, hasBug } of changes) {
      const scored = scoreCase(pair, hasBug, await reviewChange(bench, pair, hasBug));
      cases.push(scored);
      surface.notice(rowFor(scored, cases.length, changes.length));
      record();
    }
    return record();
  } catch (error) {
    // What has been paid for is still reported.
    if (error instanceof ExpectedError && cases.length > 0) return record(error.message);
    throw error;
  } finally {
    await afterwards.stopAll();
    remove(home);
  }
});

function reportOn({ bundle, spent }: Bench, cases: Case[], planned: number, stopped?: string) {
  const [name, { use, model }] = Object.entries(bundle.config.agents)[0] as [string, Agent];
  const times = cases.map((one) => one.spent.ms).sort((a, b) => a - b);
  const medianMs = times[Math.floor(times.length / 2)] ?? 0;
  return {
    ok: cases.length === planned,
    stopped: stopped ?? null,
    agent: { name, use, model: model ?? cases.findLast((one) => one.model)?.model ?? null },
    planned,
    ...scoreAll(cases),
    spent: { ...withTotal(spent), medianMs, text: `${describeSpending(spent)}; median ${elapsed(medianMs)} a change` },
    cases,
  };
}
