import type { TestCase } from '../test-case.ts';
import type { Files } from './files.ts';

/** A test as its source shows it. */
export interface WrittenTest {
  path: string;
  /** Undefined if it is worked out at run time. */
  name?: string;
  /** It plainly cannot fail on a wrong result: it asserts nothing, or only constants. */
  isEmpty: boolean;
}

/** The tests in those of `paths` whose language is known. */
export function writtenTests(_files: Files, _paths: readonly string[]): WrittenTest[] {
  return [];
}

/** Whether a runner would report `written` as this case. */
export function isReportedAs(_written: WrittenTest, _reported: TestCase): boolean {
  return false;
}
