import { type FinalResults, Parser, type Result } from 'tap-parser';
import { spelledChoice } from './fields.ts';
import { MOST } from './limits.ts';
import { splitLines } from './lines.ts';
import { hasTooManyTests, type Reading, type ReportedCase, TOO_MANY_TESTS } from './test-case.ts';
import { isNestedPast } from './yaml-depth.ts';

export const looksLikeTap = (text: string) =>
  /^(?:TAP version \d+|\d+\.\.\d+|(?:not )?ok(?: |$)|Bail out!)/im.test(text);

const PLAIN_POINT = /^ *(?:not )?ok\b/m;
const KEYWORD = /^( *)(?:(?:not )?ok(?= \d)|tap version(?= \d)|bail out!)/i;
const KEYWORDS = ['ok', 'not ok', 'TAP version', 'Bail out!'];

const withPlainKeyword = (line: string) =>
  line.replace(KEYWORD, (typed, margin) => margin + spelledChoice(typed, KEYWORDS));

export function readTap(text: string): Reading {
  if (hasTooManyTests(text, /^ {0,400}(?:not )?ok\b/gim)) return { cases: [], problems: [TOO_MANY_TESTS] };
  const problems: string[] = [];
  const parser = new Parser();
  const cases = collect(parser, problems);
  parser.on('extra', (extra: string) => {
    const [stray] = extra.match(/^(?:\s*not ok\b|ok \d|Bail out!).*/m) ?? [];
    if (stray) {
      problems.push(
        `"${stray.trim()}" stands outside the plan, where it would not count. Write one TAP run to a report.`,
      );
    }
  });
  // Beside well-spelt results, "OK 200" is something that a test printed, and "NOT OK 3" leaves the plan short.
  const respell = PLAIN_POINT.test(text) ? (line: string) => line : withPlainKeyword;
  // The parser stops reading, in silence, at a line separator other than LF, and trips on trailing spaces.
  const lines = splitLines(text.replace(/[\u2028\u2029]/g, ' ')).map((line) => respell(line.trimEnd()));
  requireShallowDiagnostics(lines);
  parser.end(lines.join('\n'));
  if (parser.bailedOut) {
    const reason = parser.bailedOut === true ? 'no reason given' : parser.bailedOut.trim();
    return { cases, problems: [`The test run bailed out (${reason}), so the remaining tests never ran.`] };
  }
  return { cases, problems };
}

/** The parser reads what stands between "---" and "..." as YAML. A short block cannot be deep enough to do harm. */
function requireShallowDiagnostics(lines: string[]): void {
  let open = -1;
  for (const [index, line] of lines.entries()) {
    if (open < 0 && /^\s+---$/.test(line)) open = index;
    if (open < 0 || line !== lines[open]?.replace('---', '...')) continue;
    const yaml = lines.slice(open + 1, index).join('\n');
    if (yaml.length > 500 && isNestedPast(MOST.diagnosticLevels, yaml))
      throw new Error(`the YAML at line ${open + 1} is nested more than ${MOST.diagnosticLevels} levels deep`);
    open = -1;
  }
}

/** The cases of one level of nesting; the list fills as the parser reads. */
function collect(parser: Parser, problems: string[], level = 0): ReportedCase[] {
  if (level > MOST.reportLevels) throw new Error(`its subtests are nested more than ${MOST.reportLevels} levels deep`);
  const cases: ReportedCase[] = [];
  let subtests: ReportedCase[] = [];
  const adoptSubtests = (suite: string) => {
    for (const subtest of subtests) cases.push({ ...subtest, suites: [suite, ...subtest.suites] });
    subtests = [];
  };
  let subtestName = '';

  parser.on('child', (child: Parser) => {
    adoptSubtests(subtestName);
    subtestName = child.name;
    subtests = collect(child, problems, level + 1);
  });
  parser.on('assert', (point: Result) => {
    const isCase = countsAsCase(point, subtests);
    adoptSubtests(point.name);
    if (isCase) cases.push(toCase(point, parser.count));
  });
  parser.on('complete', (results: FinalResults) => {
    adoptSubtests(subtestName);
    const problem = planProblem(parser, results);
    if (problem) problems.push(`${parser.fullname ? `The subtest "${parser.fullname}"` : 'The report'} ${problem}`);
  });
  return cases;
}

/** A point that closes subtests only sums them up, unless it failed for a reason of its own. */
function countsAsCase(point: Result, subtests: ReportedCase[]): boolean {
  const status = statusOf(point);
  if (subtests.length === 0) return status !== 'passed' || !(point.diag?.type === 'suite' || point.buffered);
  if (status !== 'failed') return false;
  const cause = point.diag?.failureType ?? 'subtestsFailed';
  return cause !== 'subtestsFailed' || !subtests.some((subtest) => subtest.status === 'failed');
}

function statusOf({ ok, skip, todo }: Result): ReportedCase['status'] {
  if (skip || todo) return 'skipped';
  return ok ? 'passed' : 'failed';
}

function toCase(point: Result, position: number): ReportedCase {
  const { name, skip, todo, diag } = point;
  const message = [skip, todo, diag?.message, diag?.error, diag?.error?.message].find(
    (each) => typeof each === 'string',
  );
  return { name: name || `test ${position}`, suites: [], status: statusOf(point), message };
}

function planProblem(parser: Parser, { count, failures }: FinalResults): string | undefined {
  if (parser.planStart === -1)
    return 'has no plan (a line such as "1..5"), so it may be cut off. Check that the run finished.';
  const planned = parser.planEnd - parser.planStart + 1;
  if (planned !== count) return `planned ${planned} tests but holds ${count}. Check that the run finished.`;
  const error = failures.find(({ tapError }) => tapError)?.tapError;
  return error ? `is not valid TAP: ${error}.` : undefined;
}
