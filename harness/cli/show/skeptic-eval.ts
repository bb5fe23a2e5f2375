import type { EvalReport } from '../../operations/skeptic-eval.ts';
import { plural } from '../../system/text.ts';
import { columns, paragraphs } from '../style.ts';

const ROWS = [
  ['Sent back without the repro rule', 'withoutRule'],
  ['Sent back with it', 'withRule'],
  ['  blocked by a failing repro', 'confirmed'],
  ['  unproven: the Forge once, then you', 'unproven'],
  ['Passed', 'passed'],
  ['No valid review', 'noReview'],
] as const;

export function showEval(report: EvalReport): string {
  const { agent, pairs, buggy, clean, caught, caughtByRepro, offTarget, missed, spent, stopped } = report;
  const split = (groups: typeof pairs.byLens) =>
    Object.entries(groups)
      .map(([name, { toldApart, total }]) => `${name} ${toldApart}/${total}`)
      .join(', ');
  return paragraphs(
    `${agent.model ?? agent.name} told apart ${pairs.toldApart} of ${plural(pairs.total, 'pair')}: the bug caught, and its clean twin passed.`,
    warningOn(report),
    columns([
      [
        'Caught',
        `${caught} of ${plural(buggy.total, 'bug')}: ${caughtByRepro} by a repro, ${caught - caughtByRepro} by citing the line`,
      ],
      ['Off target', `${offTarget} sent back by findings that do not point at the bug`],
      ['Missed', String(missed)],
      ['By lens', split(pairs.byLens)],
      ['By difficulty', split(pairs.byDifficulty)],
      ['Cost', spent.text],
    ]),
    columns([
      ['', `${buggy.total} with a bug`, `${clean.total} clean`],
      ...ROWS.map(([label, key]) => [
        label,
        String(buggy[key]),
        key.endsWith('Rule') ? plural(clean[key], 'false alarm') : String(clean[key]),
      ]),
    ]),
    stopped && `Stopped after ${report.cases.length} of ${report.planned} changes. ${stopped}`,
  );
}

function warningOn({ buggy, clean }: EvalReport): string | false {
  if ((buggy.noReview + clean.noReview) * 2 > buggy.total + clean.total)
    return 'Most changes got no valid review. Each of those would park a run.';
  return (
    clean.withRule > 0 &&
    clean.withRule * buggy.total >= buggy.withRule * clean.total &&
    'It sends back clean changes at least as often as buggy ones, so its objections tell you nothing.'
  );
}
