import type { TestCase } from '../test-case.ts';
import type { Files } from './files.ts';

/** The files whose tests could end otherwise than on the base: they may load a changed path, or failed there. */
export function concernedTestFiles(_files: Files, _changed: string[], _failedOnBase: TestCase[]): string[] {
  return [];
}
