import type { TestCase } from '../test-case.ts';
import { dialectOf } from './dialects/index.ts';
import type { Files } from './files.ts';
import { Imports } from './imports.ts';
import { isInTestFolder, isTestFile } from './test-paths.ts';
import { nameOf } from './tree.ts';
import { isFileCase, isReportedAs, isSuiteFile, isTestCode, testsIn } from './written-tests.ts';

const DOCUMENT =
  /\.(md|markdown|rst|adoc)$|(^|\/)(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGELOG|CHANGES)(\.txt)?$|^docs?\/.*\.(txt|png|jpe?g|gif|svg)$/i;
/** Files that a runner or an interpreter loads unasked. */
const AMBIENT =
  /(^|\/)(__mocks__\/.*|conftest\.py|\w*customize\.py|\.[^/]*rc\.[cm]?js|[^/]*\.(config|workspace)\.[^/]*|[^/]*(setup|preload|register)[^/]*\.[cm]?[jt]sx?)$/i;

export const isDocument = (path: string) => DOCUMENT.test(path) && !isInTestFolder(path);

/** The files whose tests could end otherwise than on the base: they may load a changed path, or failed there. */
export function concernedTestFiles(files: Files, changed: string[], failedOnBase: TestCase[]): string[] {
  const code = changed.filter((path) => !isDocument(path));
  if (code.length === 0) return [];
  const suite = files.paths.filter((path) => isSuiteFile(files, path));
  const affected = affectedBy(new Imports(files), suite, code);
  if (!affected) return suite;

  const concerned = suite.filter((path) => affected.has(path) || holdsAny(files, path, failedOnBase));
  if (concerned.some((path) => testsIn(files, path).length > 0)) return concerned;
  const sample = suite.find((path) => testsIn(files, path).some(({ runs }) => runs === 'surely')) ?? suite[0];
  return [...new Set(sample ? [...concerned, sample] : concerned)];
}

/** Those of `tests` that are seen to load some of `code`. If none is, any may. */
export function loadersAmong(files: Files, tests: string[], code: string[]): string[] {
  const imports = new Imports(files);
  const loaders = loadersWithin(imports, imports.reachedFrom(tests));
  const reaching = new Set(code);
  for (const path of reaching) for (const loader of loaders.get(path) ?? []) reaching.add(loader);
  return tests.some((path) => reaching.has(path)) ? tests.filter((path) => reaching.has(path)) : tests;
}

function loadersWithin(imports: Imports, paths: Set<string>): Map<string, string[]> {
  const loaders = new Map<string, string[]>();
  for (const path of paths)
    for (const loaded of imports.of(path).paths) loaders.get(loaded)?.push(path) ?? loaders.set(loaded, [path]);
  return loaders;
}

/** The files that are changed or may load one that is. Undefined if that may be any. */
function affectedBy(imports: Imports, suite: string[], changed: string[]): Set<string> | undefined {
  if (changed.some((path) => !dialectOf(path) || AMBIENT.test(path))) return undefined;
  const { files } = imports;
  const named = changed.filter((path) => !isTestFile(path) || (files.has(path) && testsIn(files, path).length === 0));
  const byTests = imports.reachedFrom(suite);
  // Code that no test is seen to load may be loaded in a way that is not seen.
  if (named.some((path) => !byTests.has(path))) return undefined;

  const ambient = files.paths.filter(
    (path) => dialectOf(path) && (AMBIENT.test(path) || (isTestCode(path) && !byTests.has(path) && isHook(path))),
  );
  const loaded = imports.reachedFrom([...byTests, ...ambient]);
  const loaders = loadersWithin(imports, loaded);
  const affected = new Set([...changed, ...[...loaded].filter((path) => named.length > 0 && imports.of(path).isOpen)]);
  for (const path of affected) for (const loader of loaders.get(path) ?? []) affected.add(loader);
  return ambient.some((path) => affected.has(path)) ? undefined : affected;
}

/** A helper that no test imports is one that the runner loads, unless it is data. */
const isHook = (path: string) => !/fixture|testdata/i.test(path) && nameOf(path) !== '__init__.py';

function holdsAny(files: Files, path: string, cases: TestCase[]): boolean {
  if (cases.length === 0) return false;
  const tests = testsIn(files, path);
  const module = path.replace(/\.py$/, '').replaceAll('/', '.');
  return cases.some(
    (each) =>
      each.id.includes(path) ||
      each.name === module ||
      isFileCase(path, each) ||
      tests.some(({ name }) => name === undefined || isReportedAs({ path, name }, each)),
  );
}
