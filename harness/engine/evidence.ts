import { mask } from '../system/mask.ts';
import { fenced } from '../system/text.ts';
import type { TestCounts } from '../workflow/events.ts';
import type { CommandResult, Verified } from './verification.ts';

const LISTED_FAILURES = 25;

export const describeCounts = ({ total, passed, failed, skipped }: TestCounts): string =>
  total === 0 ? 'no tests counted' : `${passed} of ${total} tests passed, ${failed} failed, ${skipped} skipped`;

export const firstFew = (cases: { id: string }[]): string =>
  [...cases.slice(0, 3).map(({ id }) => id.slice(0, 120)), ...(cases.length > 3 ? ['…'] : [])].join('; ');

/** A script of several lines goes by the first that does any work. */
export function briefly(command: string): string {
  const lines = command.trim().split('\n');
  return lines.length > 1 ? `${lines.find((line) => !/^\s*(#|set |\w+=\S*$)/.test(line))?.trim()} …` : command;
}

export const nameCommand = ({ role, command }: CommandResult): string => `${role} \`${briefly(command)}\``;

export const describeCommand = (result: CommandResult): string =>
  `${nameCommand(result)} ${result.problem ?? result.how}`;

/** What was found besides how each command ended. */
interface Beyond {
  problems?: string[];
  doubts?: string[];
  overridden?: string[];
  account?: string;
}

const bullets = (heading: string, items: string[] = []) =>
  items.length > 0 && `${heading}\n\n${items.map((item) => `- ${item.replace(/\s+/g, ' ')}`).join('\n')}`;

/** The record of one verification, as reviewers and the builder read it. */
export function renderEvidence(tree: string, { ok, tests, commands }: Verified, beyond: Beyond = {}): string {
  const heading = `# Verification ${ok ? 'passed' : 'FAILED'}`;
  const origin = `The engine verified a clean checkout of tree ${tree}: ${describeCounts(tests)}.`;
  const ofCommands = commands.map((command) => mask(describeCommand(command)));
  const parts = [
    heading,
    origin,
    bullets(
      '## Why it is refused',
      beyond.problems?.filter((problem) => !ofCommands.includes(problem)),
    ),
    bullets('## Why it cannot land without an audit or the operator’s approval', beyond.doubts),
    bullets('## What the operator has overridden', beyond.overridden),
    beyond.account && `## Against the base\n\n${beyond.account}`,
    ...commands.map(renderCommand),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

const lastLines = (text: string, length: number) =>
  text.length > length ? text.slice(-length).replace(/^.*\n/, '') : text;

export function renderCommand({ role, command, problem, how, cases, failures, output }: CommandResult): string {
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
