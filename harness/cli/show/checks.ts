import type { Recheck } from '../../operations/verify.ts';
import { plural } from '../../system/text.ts';
import { paragraphs } from '../style.ts';

interface Check {
  ok: boolean;
  summary: string;
  evidence: string;
  commands: { failures: string[] }[];
  excusedPasses: { entry: string; tests: string[] }[];
}

const IDS_LISTED = 25;

/** JSON's strings are YAML's too. Unquoted, an id such as `mul #2` would be cut short. */
const quoted = (id: string) => JSON.stringify(id);

function showFailingIds({ commands }: Check): string | undefined {
  const ids = [...new Set(commands.flatMap(({ failures }) => failures))];
  if (ids.length === 0) return undefined;
  const listed = ids.slice(0, IDS_LISTED).map((id) => `  - ${quoted(id)}`);
  const more = ids.length > IDS_LISTED ? [`  # and ${ids.length - IDS_LISTED} more, which \`check --json\` lists`] : [];
  return ['To let these tests keep failing, add them in line.yaml:', 'known_failures:', ...listed, ...more].join('\n');
}

const showExcusedPass = ({ entry, tests }: Check['excusedPasses'][number]) =>
  `${quoted(entry)} in known_failures matches ${plural(tests.length, 'passing test')}, such as ${quoted(tests[0] ?? '')}, which a change could then break. Remove it, or give a failing test's whole id, in quotes.`;

export const showCheck = (check: Check): string =>
  paragraphs(
    !check.ok && check.evidence.trim(),
    showFailingIds(check),
    check.excusedPasses.map(showExcusedPass).join('\n'),
    `check ${check.ok ? 'passed' : 'failed'}: ${check.summary}.`,
  );

export const showFailure = (problems: string[]): string => ['verify failed:', ...problems].join('\n  ');

export function showRecheck({ problems, records, documents, receipts, commits, root }: Recheck): string {
  if (problems.length > 0) return showFailure(problems);
  const counts = {
    'ledger record': records,
    'stored document': documents,
    receipt: receipts,
    'landed commit': commits,
  };
  const checked = Object.entries(counts).map(([noun, count]) => plural(count, noun));
  return `verify passed: ${checked.join(', ')}.\nMerkle root ${root}`;
}
