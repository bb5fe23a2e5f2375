import { nameOf } from './tree.ts';

const SCRIPT = '[cm]?[jt]sx?';
const JVM = '(java|kt|scala|groovy)';

/** Names that a runner collects wherever they are. */
const TEST_NAME = new RegExp(
  `^(${[
    String.raw`.+[._-](test|spec)(-d)?\.${SCRIPT}`,
    String.raw`.+\.(cy|e2e|tests)\.${SCRIPT}`,
    String.raw`test([_-].+)?\.${SCRIPT}`,
    String.raw`(test_.*|.+_test|tests?)\.py`,
    String.raw`.+_test\.(go|exs|dart)`,
    String.raw`(test_.+|.+_(test|spec))\.(rb|lua)`,
    String.raw`(tests?([_-].+)?|.+[._-](tests?|unittest))\.(c|cc|cpp|cxx|sh|bash)`,
    String.raw`.+Tests?\.(php|cs|swift)`,
    String.raw`.+\.bats`,
  ].join('|')})$`,
);

/** Files that a runner collects because of where they are. */
const TEST_PLACE = new RegExp(
  [
    String.raw`(^|/)(test|__tests__)/.*\.${SCRIPT}$`,
    String.raw`(^|/)tests/test[^/]*\.py$`,
    String.raw`(^|/)tests/([^/]+|[^/]+/main)\.rs$`,
    String.raw`(^|/)src/(.+/)?tests?\.rs$`,
    String.raw`(^|/)(src/\w*[tT]est|tests?)/(.+/)?(Test[^/]*|[^/]*(Tests?|TestCase|IT|Spec))\.${JVM}$`,
    String.raw`(^|/)t/.+\.t$`,
  ].join('|'),
);

const HELPER_FOLDER =
  /(^|\/)(_*(fixtures?|mocks?|snapshots?)_*|testdata|node_modules)\/|(^|\/)(test|__tests__)\/(.+\/)?(support|helpers?|utils?)\//;
const HELPER_NAME = /(^|\/)(_[^/]*|(test[_-]?)?(helpers?|utils?|setup|support|common|fixtures?))\.\w+$|\.d\.[cm]?ts$/;
const DATA_FOLDER = /(^|\/)(_*fixtures?_*|testdata|node_modules)\//;

const TEST_FOLDER =
  /^(_*(tests?|specs?)_*|testing|e2e|cypress|(__)?(fixtures?|snapshots|mocks?)(__)?|__\w+_snapshots__|goldens?|(unit|integration|e2e|acceptance|functional|regression|smoke|system|ui)[_-]?tests?|tests?[_-]?(data|utils?|helpers?|support|fixtures?|cases|suite|files|resources|lib|d)|.+[._-]tests|.+\.test|.+-snapshots)$/i;

/** A source file that runners collect tests from, by convention. */
export function isTestFile(path: string): boolean {
  if (DATA_FOLDER.test(path) || /(^|\/)src\/main\/(java|kotlin|scala|groovy|resources)\//.test(path)) return false;
  if (/\.(test|spec)\.\w+$|_test\.go$|(^|\/)test_[^/]*\.py$/.test(path) && hasTestName(path)) return true;
  if (/Tests?\.(java|kt)$/.test(path)) return TEST_PLACE.test(path);
  if (HELPER_FOLDER.test(path) || HELPER_NAME.test(path)) return false;
  return hasTestName(path) || TEST_PLACE.test(path);
}

const hasTestName = (path: string) => TEST_NAME.test(nameOf(path));

/** Whether a folder above it is named as those that hold tests, their helpers or their data. */
export function isInTestFolder(path: string): boolean {
  const folders = path.replace(/(^|\/)src\/main\/(java|kotlin|scala|groovy|resources)\/.*/, '/').split('/');
  return folders.slice(0, -1).some((folder) => TEST_FOLDER.test(folder));
}
