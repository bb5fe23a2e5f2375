import type { Finding } from '../../artifacts/finding.ts';
import { matters } from '../../engine/findings/reviews.ts';
import type { Spent } from '../../workflow/spending.ts';
import type { Pair, Span } from './corpus.ts';

/** Models often count a line out by one. */
const NEAR_LINES = 1;

/** What came of one change's review. With no valid review there is `whyNone`, and no verdict. */
export interface Reviewed {
  verdict?: string;
  /** The model that answered, if the agent said. */
  model?: string;
  whyNone?: string;
  /** Whether the gate would send the change back to the Forge. */
  sentBack?: boolean;
  findings: (Finding & { passesOnceFixed?: boolean })[];
  spent: Spent;
}

export type Case = ReturnType<typeof scoreCase>;

export function scoreCase({ name, lens, difficulty, bug, spans }: Pair, hasBug: boolean, reviewed: Reviewed) {
  const { verdict, sentBack, ...rest } = reviewed;
  const serious = reviewed.findings.filter(matters);
  const standing = sentBack ? serious.filter(({ proof }) => proof !== 'refuted') : [];
  const confirmed = standing.some(({ proof }) => proof === 'confirmed');
  const caughtBy = hasBug ? evidenceOfCatch(standing, spans) : null;

  function result() {
    if (!verdict) return 'no review';
    if (!hasBug) return sentBack ? 'false alarm' : 'passed';
    if (caughtBy) return 'caught';
    return sentBack ? 'off target' : 'missed';
  }
  return {
    pair: name,
    lens,
    difficulty,
    bug: hasBug ? bug.what : null,
    result: result(),
    caughtBy,
    /** Whether it would be sent back if no repro were run. */
    objected: verdict === 'ISSUES' && serious.length > 0,
    held: sentBack ? (confirmed ? ('confirmed' as const) : ('unproven' as const)) : null,
    verdict: verdict ?? null,
    ...rest,
  } as const;
}

function evidenceOfCatch(findings: Reviewed['findings'], spans: Span[]) {
  if (findings.some(({ passesOnceFixed }) => passesOnceFixed)) return 'repro';
  const cites = ({ file, line }: Finding, { file: planted, from, to }: Span) =>
    file === planted && line !== undefined && line >= from - NEAR_LINES && line <= to + NEAR_LINES;
  return findings.some((finding) => spans.some((span) => cites(finding, span))) ? 'line' : null;
}

const countIn = (cases: Case[], test: (one: Case) => unknown) => cases.filter(test).length;

const tally = (cases: Case[]) => ({
  total: cases.length,
  withoutRule: countIn(cases, ({ objected }) => objected),
  withRule: countIn(cases, ({ held }) => held),
  confirmed: countIn(cases, ({ held }) => held === 'confirmed'),
  unproven: countIn(cases, ({ held }) => held === 'unproven'),
  passed: countIn(cases, ({ verdict, held }) => verdict && !held),
  noReview: countIn(cases, ({ verdict }) => !verdict),
});

/** Neither objecting to everything nor passing everything tells a single pair apart. */
function pairsIn(cases: Case[]) {
  const twins = cases.flatMap((buggy) =>
    cases.filter(({ pair, bug }) => buggy.bug && !bug && pair === buggy.pair).map((clean) => ({ buggy, clean })),
  );
  const toldApart = twins.filter(({ buggy, clean }) => buggy.result === 'caught' && clean.result === 'passed');
  return { total: twins.length, toldApart: toldApart.length };
}

export function scoreAll(cases: Case[]) {
  const pairsBy = (key: 'lens' | 'difficulty') =>
    Object.fromEntries(cases.map((one) => [one[key], pairsIn(cases.filter((other) => other[key] === one[key]))]));
  const count = (result: Case['result']) => countIn(cases, (one) => one.result === result);
  return {
    pairs: { ...pairsIn(cases), byLens: pairsBy('lens'), byDifficulty: pairsBy('difficulty') },
    caught: count('caught'),
    caughtByRepro: countIn(cases, ({ caughtBy }) => caughtBy === 'repro'),
    offTarget: count('off target'),
    missed: count('missed'),
    buggy: tally(cases.filter(({ bug }) => bug)),
    clean: tally(cases.filter(({ bug }) => !bug)),
  };
}
