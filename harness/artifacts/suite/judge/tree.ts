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
const SPEC_FOLDER = /(^|\/)specs?(?=\/)/g;

/** A product that names one of these is a tool that reads other projects' files. */
const isReadByTools = (path: string) =>
  /(^|\/)(\.(?!env(\.(?!test)[^/]*)?$)[^/]*|[jt]sconfig[^/]*\.json)$|(^|\/)__(mocks|snapshots)__\//.test(path);

function nearest(paths: readonly string[], to: string): readonly string[] {
  if (paths.length <= SEARCHED) return paths;
  const near = new Set<string>();
  for (const folder of foldersAbove(to)) {
    for (const path of paths) if (near.size < SEARCHED && isUnder(path, folder)) near.add(path);
  }
  return [...near];
}

export type Tree = ReturnType<typeof treeOf>;

/** Who uses what in one tree. Only `among` are searched as users. */
export function treeOf(files: Files, among: readonly string[]) {
  const read = memoized((path) => (files.has(path) ? files.read(path) : ''));
  const isPackage = (folder: string) => folder === '' || MANIFESTS.some((name) => files.has(joined(folder, name)));
  const holdsTests = memoized((folder) => files.paths.some((path) => isUnder(path, folder) && isTestFile(path)));
  const entryPoints = memoized((folder) => entryPointsIn(files, folder));
  const sources = memoized((language) => among.filter((path) => languageOf(path) === language && files.has(path)));
  const allSources = memoized(() => among.filter((path) => languageOf(path) && files.has(path)));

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
  const isEntryPoint = (path: string) => foldersAbove(path).some((folder) => entryPoints(folder).includes(path));
  const isPlainProduct = (path: string) =>
    !byConvention(path) && !isAside(path) && (path.includes('/') || !looksLikeCheck(path));
  /** Nothing ships a file with such a name, which spares most changes a search. */
  const mayBeProduct = (path: string) =>
    !isLoadedByTools(path) && !/\.(test|spec)\.|_test\.go$|(^|\/)tests?\/(.*\/)?test_/.test(path);

  /** Whether the product imports or opens it, directly or through others. `isJudges` names scripts that are not the product. */
  function isShipped(path: string, isJudges: (path: string) => boolean): boolean {
    if (!mayBeProduct(path) || isReadByTools(path)) return false;
    const reached = new Set([path]);
    for (const used of reached) {
      if (isEntryPoint(used)) return true;
      const language = languageOf(used);
      const uses = language ? imports : namesFile;
      const users = nearest((language ? sources(language) : allSources('')).filter(mayBeProduct), used);
      for (const user of users) {
        if (reached.has(user) || isJudges(user) || isAside(user) || !uses(user, productText(user), used)) continue;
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
    isEntryPoint,
    hasProduct: () => files.paths.some((path) => languageOf(path) && isPlainProduct(path)),
    productMayRead: (path: string, isJudges: (path: string) => boolean) =>
      nearest(allSources('').filter(isPlainProduct), path).some(
        (user) => !isJudges(user) && mayRead(user, productText(user), path, 'any string'),
      ),
    /** Shell suites do not count: what they search is most often the product. */
    testsMayRead(path: string, scripts: string[]): boolean {
      const isTest = (one: string) =>
        ['test', 'support'].includes(byConvention(one) ?? '') || one.endsWith('conftest.py');
      const tests = nearest(
        allSources('').filter((one) => isTest(one) || one.endsWith('.rs')),
        path,
      );
      const testText = (one: string) => (one.endsWith('.rs') && !isTest(one) ? rustTestsOnly(read(one)) : read(one));
      return [...scripts, ...tests].some(
        (user) =>
          (languageOf(user) ?? 'shell') !== 'shell' &&
          (languageOf(path) ? imports : mayRead)(user, testText(user), path),
      );
    },
  };
}
