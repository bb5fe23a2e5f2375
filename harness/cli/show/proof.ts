import type { ProofCheck, RangeCheck, RunCheck } from '../../operations/verify.ts';
import { plural } from '../../system/text.ts';
import { columns, paragraphs } from '../style.ts';
import { showFailure, showRecheck } from './checks.ts';

const HEADINGS = {
  override: 'OVERRIDDEN',
  unconfined: 'UNCONFINED',
  socket: 'OPEN SOCKET',
  inherited: 'Taken over',
  untested: 'Untested',
  missing: 'Missing guarantee',
  doubt: 'Needed approval',
  'same-family': 'Same-family review',
};
const COMMITS_NAMED = 5;

export function showVerified(report: RangeCheck | ProofCheck | RunCheck): string {
  if ('range' in report) return showRange(report);
  if (!report.ok) return showFailure(report.problems);
  if ('proof' in report) return showProof(report);
  const signed = report.signedBy ? [`Signed by the key ${report.signedBy}`] : [];
  return [showRecheck(report), ...signed, ...(report.warnings ?? [])].join('\n');
}

function showProof(check: ProofCheck): string {
  const { run, size, root } = check.head;
  const claim =
    check.proof === 'inclusion'
      ? `holds record ${check.entry.seq} (${check.entry.type})`
      : `extends ${check.earlier.size}:${check.earlier.root}`;
  return `verify passed: the signed ledger of ${run} ${claim}.\nIts head is ${size}:${root}`;
}

function showRange({ ok, range, commits, problems }: RangeCheck): string {
  const attested = commits.filter((one) => one.status === 'attested');
  const rows = attested.map(({ commit, title, statement: { predicate } }) => [
    commit.slice(0, 12),
    predicate.kind,
    predicate.tests?.total ? `${predicate.tests.passed} of ${plural(predicate.tests.total, 'test')} passed` : '',
    title,
  ]);
  const caveats = attested.flatMap(({ commit, caveats }) => caveats.map((caveat) => ({ ...caveat, commit })));
  const warnings = Object.entries(HEADINGS).flatMap(([kind, heading]) => {
    const byText = new Map<string, string[]>();
    for (const { text, commit } of caveats.filter((one) => one.kind === kind)) {
      byText.set(text, [...(byText.get(text) ?? []), commit.slice(0, 12)]);
    }
    return [...byText].map(
      ([text, hashes]) => `${heading}: ${text} [${kind === 'override' ? hashes.join(', ') : firstFew(hashes)}]`,
    );
  });
  const tally = (kind: string, word: string) => {
    const count = attested.filter((one) => one.caveats.some((caveat) => caveat.kind === kind)).length;
    return count > 0 ? `, ${count} ${word}` : '';
  };
  const passed = `verify passed: ${plural(commits.length, 'commit')} attested in ${range}${tally('override', 'OVERRIDDEN')}${tally('unconfined', 'UNCONFINED')}.`;
  return paragraphs(columns(rows, ''), warnings.join('\n'), ok ? passed : showFailure(problems));
}

const firstFew = (hashes: string[]) =>
  hashes.slice(0, COMMITS_NAMED).join(', ') +
  (hashes.length > COMMITS_NAMED ? ` and ${hashes.length - COMMITS_NAMED} more` : '');
