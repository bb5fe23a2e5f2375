import type { TestCase } from '../../test-case.ts';
import type { Tree } from '../tree.ts';
import type { Splice } from './source.ts';

/** The names that a control gives to what it adds to one file. */
export interface Labels {
  /** Followed by a test's number, it is that test's mark. The two are joined only at run time. */
  prefix: string;
  /** An identifier that no other file uses. */
  helper: string;
}

/** Follows a mark, and comes before the name of an assertion that accepted something false. */
export const LENIENT = '-lenient-';

export interface SourceTest {
  /** Undefined if it is worked out at run time. */
  name?: string;
  /** `maybe` for one that is skipped, nested or conditional; `spared` for one that is meant to fail, or never runs. */
  runs: 'surely' | 'maybe' | 'spared';
  /** It is a whole file of plain assertions. */
  isScript?: boolean;
  /** The functions that it calls. Undefined if it may check something by itself. */
  onlyCalls?: string[];
  /** Makes it fail at once, with the mark that ends in `number`. */
  doom(labels: Labels, number: number): Splice[];
  /** The same, once its body has run. Only where a call can patch an assertion. */
  doomAfter?(labels: Labels, number: number): Splice[];
  skip: Splice[];
}

export interface Loads {
  /** Files, or `folder/*.extension` for those in a folder that are not test files. */
  paths: string[];
  /** It may load more than that. */
  isOpen: boolean;
}

/** How one language writes its tests. */
export interface Dialect {
  extension: RegExp;
  tests(text: string, path: string): SourceTest[];
  /** The code that doomed tests call. */
  helper(text: string, labels: Labels): Splice[];
  isReportedAs(path: string, name: string, reported: TestCase): boolean;
  /** Cases that the runner makes of things other than test functions. */
  examples?: RegExp;
  loads(path: string, text: string, tree: Tree): Loads;
}
