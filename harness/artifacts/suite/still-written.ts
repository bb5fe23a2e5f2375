import type { TestCase } from '../test-case.ts';
import type { Files } from './files.ts';
import { isTestFile } from './test-paths.ts';
import { isReportedAs, isTestCode, type WrittenTest, writtenTests } from './written-tests.ts';

/**
 * Whether a tree's source spells out a test that is not among `reported`. One whose name is made at run time can come
 * and go, and so can a row of a table whose other rows are reported.
 */
export function writtenIn(files: Files, commands: string[]) {
  let sources: { tests: WrittenTest[]; others: string[] } | undefined;
  function read() {
    const isNamed = (path: string) => commands.some((command) => command.includes(path));
    const paths = files.paths.filter((path) => isTestCode(path) || path.endsWith('.rs') || isNamed(path));
    const tests = writtenTests(files, paths);
    const understood = new Set(tests.map(({ path }) => path));
    const others = paths.filter((path) => !understood.has(path) && (isTestFile(path) || isNamed(path)));
    return { tests, others: others.map((path) => files.read(path)) };
  }
  return (one: TestCase, reported: TestCase[] = []): boolean => {
    sources ??= read();
    const matching = sources.tests.filter((test) => isReportedAs(test, one));
    const isShort = (test: WrittenTest) =>
      reported.filter((other) => isReportedAs(test, other)).length <
      matching.filter(({ name }) => name === test.name).length;
    return matching.some(isShort) || sources.others.some((text) => text.includes(one.name));
  };
}
