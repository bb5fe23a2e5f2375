import { readJunit } from './junit.ts';
import { splitLines } from './lines.ts';
import { looksLikeTap, readTap } from './tap.ts';
import { identifyCases, type Reading, type TestCase } from './test-case.ts';
import { unwrapped } from './wrapper.ts';

export type { TestCase };

export interface TestReport {
  cases: TestCase[];
  /** Whatever makes the report untrustworthy. A report passes only with no problems and no failed case. */
  problems: string[];
}

/** Several texts are one report in parts, as from a runner that writes a file for each class. */
export function parseTestReport(...texts: string[]): TestReport {
  const parts = texts.map((text) => read(text.replace(/^\uFEFF/, '')));
  const cases = parts.flatMap((part) => part.cases);
  const problems = parts.flatMap((part) => part.problems);
  if (problems.length === 0 && cases.every(({ status }) => status === 'skipped')) {
    const found = cases.length === 0 ? 'The report holds no tests' : `Every test (${cases.length}) was skipped`;
    problems.push(`${found}. At least one must run: check the test command's paths and filters.`);
  }
  return { cases: identifyCases(cases), problems };
}

export function countTests(cases: readonly Pick<TestCase, 'status'>[]) {
  const count = (wanted: TestCase['status']) => cases.filter(({ status }) => status === wanted).length;
  return { total: cases.length, passed: count('passed'), failed: count('failed'), skipped: count('skipped') };
}

/** To TAP, a fence is only another line of output. */
const withoutFence = (text: string) =>
  /^(?:```|~~~).*\s+</m.test(text.slice(0, 1000)) && !looksLikeTap(text) && !text.startsWith('<')
    ? unwrapped(splitLines(text)).join('\n')
    : text;

function read(text: string): Reading {
  const refuse = (found: string) => ({
    cases: [],
    problems: [`${found}. Have the test command write JUnit XML or TAP to $DF_REPORT.`],
  });
  const trimmed = withoutFence(text).trim();
  if (trimmed === '') return refuse('The report is empty');
  if (!looksLikeTap(text) && trimmed.slice(0, 8).includes('\0'))
    return { cases: [], problems: ['The report is not UTF-8 text. Have the test command write it as UTF-8.'] };
  try {
    if (trimmed.startsWith('<')) return readJunit(trimmed);
    if (looksLikeTap(text)) return readTap(text);
  } catch (error) {
    return refuse(`The report could not be read (${error instanceof Error ? error.message : error})`);
  }
  return refuse(`The report is neither JUnit XML nor TAP; it starts ${JSON.stringify(trimmed.slice(0, 60))}`);
}
