import { fenced } from '../system/text.ts';
import type { TestCounts } from '../workflow/events.ts';
import type { CommandResult, Verified } from './verification.ts';

const LISTED_FAILURES = 25;

export const describeCounts = ({ total, passed, failed, skipped }: TestCounts): string =>
  total === 0 ? 'no tests counted' : `${passed} of ${total} tests passed, ${failed} failed, ${skipped} skipped`;

export const describeCommand = ({ role, command, problem, how }: CommandResult): string =>
  `${role} \`${command}\` ${problem ?? how}`;

/** The record of one verification, as reviewers and the builder read it. */
export function renderEvidence(tree: string, { ok, tests, commands }: Verified): string {
  const heading = `# Verification ${ok ? 'passed' : 'FAILED'}`;
  const origin = `The engine ran these commands on a clean checkout of tree ${tree}: ${describeCounts(tests)}.`;
  return `${[heading, origin, ...commands.map(renderCommand)].join('\n\n')}\n`;
}

const lastLines = (text: string, length: number) =>
  text.length > length ? text.slice(-length).replace(/^.*\n/, '') : text;

function renderCommand({ role, command, problem, how, cases, failures, output }: CommandResult): string {
  const listed = failures
    .slice(0, LISTED_FAILURES)
    .map(({ id, message }) => `${id}${message ? `\n  ${message.slice(0, 600).replaceAll('\n', '\n  ')}` : ''}`);
  const more = failures.length > LISTED_FAILURES ? [`and ${failures.length - LISTED_FAILURES} more`] : [];
  const known = (cases?.filter(({ status }) => status === 'failed').length ?? 0) - failures.length;
  return [
    `## ${role}: ${problem ?? how}`,
    fenced(command, 'sh'),
    role === 'verify' && !cases && 'It writes no report, so only its exit code is known.',
    known > 0 && `Failures allowed by known_failures: ${known}.`,
    listed.length > 0 && `Failed tests:\n${fenced([...listed, ...more].join('\n'))}`,
    output && `End of its output:\n${fenced(lastLines(output, problem ? 6000 : 1000))}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
