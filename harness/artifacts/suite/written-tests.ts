import type { TestCase } from '../test-case.ts';
import type { SourceTest } from './dialects/dialect.ts';
import { dialectOf } from './dialects/index.ts';
import { mayCheck } from './dialects/source.ts';
import type { Files } from './files.ts';
import { Imports } from './imports.ts';
import { isInTestFolder, isTestFile } from './test-paths.ts';
import { nameOf } from './tree.ts';

/** A test as its source shows it. */
export interface WrittenTest {
  path: string;
  /** Undefined if it is worked out at run time. */
  name?: string;
  /** It plainly cannot fail on a wrong result: it asserts nothing, or only constants. */
  isEmpty: boolean;
}

const DATA = /(^|\/)(_*fixtures?_*|testdata|node_modules|vendor)\//;

export const isTestCode = (path: string) => isTestFile(path) || isInTestFolder(path);

export function testsIn(files: Files, path: string): SourceTest[] {
  const tests = dialectOf(path)?.tests(files.read(path), path) ?? [];
  return tests.filter(({ isScript, runs }) => !isScript || runs === 'surely' || isTestFile(path));
}

/** Whether a runner may collect tests from it. Only Rust keeps tests beside the code. */
export const isSuiteFile = (files: Files, path: string) =>
  isTestFile(path) ||
  ((isInTestFolder(path) || path.endsWith('.rs')) && !DATA.test(path) && testsIn(files, path).length > 0);

/** The tests in those of `paths` whose language is known. */
export function writtenTests(files: Files, paths: readonly string[]): WrittenTest[] {
  const imports = new Imports(files);
  return paths.flatMap((path) =>
    testsIn(files, path).map(({ name, onlyCalls }) => ({
      path,
      name,
      isEmpty: onlyCalls?.every((called) => isHarmless(imports, path, called)) ?? false,
    })),
  );
}

/** Whether `called` is defined in the code under test, and nothing in that code checks or throws. */
function isHarmless(imports: Imports, path: string, called: string): boolean {
  const name = called.replaceAll('$', '\\$');
  const definition = new RegExp(String.raw`\b(function|def|func|fn|const) ${name}\b|exports\.${name} =`);
  const codeOf = (file: string) => imports.files.read(file).split('#[cfg(test)]', 1).join();
  const isDefinedIn = (file: string) => definition.test(codeOf(file));
  const loaded = [...imports.reachedFrom([path])];
  const homes = loaded.filter(isDefinedIn);
  if (homes.length === 0 || homes.some(isTestCode)) return false;
  return ![...imports.reachedFrom(homes)].some((file) => mayCheck(codeOf(file)));
}

/** Whether a runner would report `written` as this case. */
export function isReportedAs({ path, name }: Pick<WrittenTest, 'path' | 'name'>, reported: TestCase): boolean {
  if (name === undefined || !reported.name.includes(/^\w*/.exec(name)?.[0] ?? '')) return false;
  return dialectOf(path)?.isReportedAs(path, name, reported) ?? false;
}

/** Whether the case stands for a whole file, as when `node --test` finds no test in it. */
export function isFileCase(path: string, { name }: TestCase): boolean {
  const reported = name.replaceAll('\\', '/');
  return reported.endsWith(nameOf(path)) && (`/${reported}`.endsWith(`/${path}`) || path.endsWith(`/${reported}`));
}
