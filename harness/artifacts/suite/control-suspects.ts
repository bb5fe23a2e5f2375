import type { TestCase } from '../test-case.ts';
import type { Control } from './control.ts';
import { dialectOf } from './dialects/index.ts';
import { isFileCase, isReportedAs } from './written-tests.ts';

export interface Suspect {
  reported: TestCase;
  /** It is a doomed test, or a file of them, or nothing in the source explains it. */
  kind: 'doomed' | 'file' | 'unexplained';
  path?: string;
}

/** The cases that passed, though nothing that a control leaves to run accounts for them. */
export function suspectCases({ doomed, spared }: Control, cases: TestCase[]): Suspect[] {
  const paths = [...new Set(doomed.map(({ path }) => path))];
  const examples = [...new Set(paths.map((path) => dialectOf(path)?.examples))];
  const unpassed = cases.filter(({ status }) => status !== 'passed');

  return cases.flatMap((reported): Suspect[] => {
    if (reported.status !== 'passed') return [];
    const path = paths.find((each) => isFileCase(each, reported));
    if (path) return [{ reported, kind: 'file', path }];

    const namesakes = doomed.filter((test) => isReportedAs(test, reported));
    const isSpared = spared.some((test) => isReportedAs(test, reported));
    if (namesakes.length === 0) {
      const isExplained = isSpared || examples.some((pattern) => pattern?.test(reported.name));
      return isExplained ? [] : [{ reported, kind: 'unexplained' }];
    }
    // A retry, or a namesake that was spared, passes beside the doomed test's own failure.
    const failures = unpassed.filter((other) =>
      isSpared ? namesakes.some((test) => isReportedAs(test, other)) : other.name === reported.name,
    );
    if (failures.length >= namesakes.length) return [];
    const isInDoubt = isSpared || spared.some(({ name }) => name === undefined);
    return [{ reported, kind: isInDoubt ? 'unexplained' : 'doomed' }];
  });
}
