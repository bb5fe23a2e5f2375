import type { Files } from '../files.ts';
import { isInTestFolder, isTestFile } from '../test-paths.ts';
import {
  isAside,
  isForOtherTools,
  isHidden,
  isLoadedByTools,
  isProse,
  isSettingsName,
  isSupportName,
  languageOf,
  looksLikeCheck,
  MANIFESTS,
} from './conventions.ts';
import { imports, mayRead, namesFile } from './mentions.ts';
import { rustTestsOnly, withoutRustTests } from './mixed/rust.ts';
import { entryPointsIn } from './package-json.ts';
import { folderOf, foldersAbove, isUnder, joined, memoized } from './paths.ts';
import { isRustTestModule } from './rust-modules.ts';

export type Kind = 'test' | 'support' | 'runner';

/** A search reads this many sources at most, nearest first, so that a huge tree costs no more than a large one. */
const SEARCHED = 1500;
const SUITE_FOLDER = /(^|\/)(tests?|__tests__|spec)$/;
const SPEC_FOLDER = /(^|\/)specs?(?=\/)/g;

/** Nothing ships a file with such a name, which spares most changes a search. */
const mayBeProduct = (path: string) =>
  !isLoadedByTools(path) && !/\.(test|spec)\.|_test\.go$|(^|\/)tests?\/(.*\/)?test_/.test(path);

/** A product that names one of these is a tool that reads other projects' files. */
const isReadByTools = (path: string) =>
  /(^|\/)(\.(?!env(\.(?!test)[^/]*)?$)[^/]*|[jt]sconfig[^/]*\.json)$|(^|\/)__(mocks|snapshots)__\//.test(path);

/** For a path, the nearest of `paths`, which are listed only if asked for. */
function nearestOf(list: () => readonly string[]): (path: string) => readonly string[] {
  const all = memoized(list);
  const around = memoized((folder) => {
    if (all('').length <= SEARCHED) return all('');
    const near = new Set<string>();
    for (const above of foldersAbove(`${folder}/`)) {
      for (const path of all('')) if (near.size < SEARCHED && isUnder(path, above)) near.add(path);
    }
    return [...near];
  });
  return (path) => around(folderOf(path));
}

export type Tree = ReturnType<typeof treeOf>;

/** Who uses what in one tree. Only `among` are searched as users. */
export function treeOf(files: Files, among: readonly string[]) {
  const read = memoized((path) => (files.has(path) ? files.read(path) : ''));
  const isPackage = (folder: string) => folder === '' || MANIFESTS.some((name) => files.has(joined(folder, name)));
  const holdsTests = memoized((folder) => files.paths.some((path) => isUnder(path, folder) && isTestFile(path)));
  const entryPoints = memoized((folder) => entryPointsIn(files, folder));
  const sources = (isWanted: (path: string) => unknown) =>
    nearestOf(() => among.filter((path) => languageOf(path) && files.has(path) && isWanted(path)));

  /** A `spec` folder with no tests in it holds specifications. */
  function isAmongTests(path: string): boolean {
    if (!isInTestFolder(path)) return false;
    if (isInTestFolder(path.replace(SPEC_FOLDER, '$1-'))) return true;
    return [...path.matchAll(SPEC_FOLDER)].some((found) => holdsTests(path.slice(0, found.index + found[0].length)));
  }

  /** What its name and place suggest. */
  const byConvention = memoized((path): Kind | undefined => {
    if (isLoadedByTools(path)) return /(^|\/)(_*fixtures_*|testdata)\//.test(path) ? 'support' : 'runner';
    if (isTestFile(path)) return 'test';
    if (isAmongTests(path) || isSupportName(path)) return 'support';
    if (isHidden(path)) return isForOtherTools(path) || isProse(path) ? undefined : 'runner';
    return isSettingsName(path) && isPackage(folderOf(path)) ? 'runner' : undefined;
  });

  const productText = memoized((path) => (path.endsWith('.rs') ? withoutRustTests(read(path)) : read(path)));
  // `npm init` names any lone script as the package's main file, a test too.
  const isEntryPoint = (path: string) =>
    !/^(test|check|verify)s?\.\w+$/.test(path) &&
    foldersAbove(path).some((folder) => entryPoints(folder).includes(path));
  const isPlainProduct = (path: string) =>
    !byConvention(path) && !isAside(path) && (path.includes('/') || !looksLikeCheck(path));
  const isTest = (path: string) =>
    ['test', 'support'].includes(byConvention(path) ?? '') || path.endsWith('conftest.py');
  const testText = memoized((path) => (path.endsWith('.rs') && !isTest(path) ? rustTestsOnly(read(path)) : read(path)));
  const productNear = sources(isPlainProduct);
  const testsNear = sources((path) => (isTest(path) || path.endsWith('.rs')) && languageOf(path) !== 'shell');
  /** Sources of any language may open data, which has none. */
  const usersNear = memoized((language) =>
    sources((path) => (!language || languageOf(path) === language) && mayBeProduct(path) && !isAside(path)),
  );

  /** Whether the product imports or opens it, directly or through others. `isJudges` names scripts that are not the product. */
  function isShipped(path: string, isJudges: (path: string) => boolean): boolean {
    if (!mayBeProduct(path) || isReadByTools(path)) return false;
    const reached = new Set([path]);
    for (const used of reached) {
      if (isEntryPoint(used)) return true;
      const language = languageOf(used);
      const uses = language ? imports : namesFile;
      for (const user of usersNear(language ?? '')(used)) {
        if (reached.has(user) || isJudges(user) || !uses(user, productText(user), used)) continue;
        if (user.endsWith('.rs') && isRustTestModule(user, read)) continue;
        if (isPlainProduct(user)) return true;
        if (reached.size < 50) reached.add(user);
      }
    }
    return false;
  }

  return {
    read,
    byConvention,
    isShipped,
    /** Under the test folder of the project or of a package, as opposed to one among the sources. */
    isInSuiteFolder: (path: string) =>
      isAmongTests(path) && foldersAbove(path).some((one) => SUITE_FOLDER.test(one) && isPackage(folderOf(one))),
    hasProduct: () => productNear('').length > 0,
    productMayRead: (path: string, isJudges: (path: string) => boolean) =>
      productNear(path).some((user) => !isJudges(user) && mayRead(user, productText(user), path, 'any string')),
    /** Shell suites do not count: what they search is most often the product. */
    testsMayRead: (path: string, scripts: string[]) =>
      [...scripts, ...testsNear(path)].some((user) =>
        (languageOf(path) ? imports : mayRead)(user, testText(user), path),
      ),
  };
}
