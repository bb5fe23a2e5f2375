import { isInTestFolder } from '../test-paths.ts';
import {
  isDependencyList,
  isForOtherTools,
  isInProductFolder,
  isLoadedByTools,
  isMarkup,
  isProse,
  languageOf,
  MANIFESTS,
  soundsLikeAnswers,
  soundsLikeLimits,
} from './conventions.ts';
import { isMakefile } from './makefile.ts';
import { nameOf } from './paths.ts';
import { isRustTestModule } from './rust-modules.ts';
import { isShadow } from './shadows.ts';
import type { Survey } from './survey.ts';
import type { Kind } from './tree.ts';

const JS_TESTS = [
  /['"](node:test|vitest|@jest\/globals|mocha|ava|tape|(node:)?assert[/\w]*|chai)['"]/,
  /^(test|it|describe|suite)(\.\w+)?\(/m,
];
const PYTHON_TESTS = [
  /^(import|from) (pytest|unittest)\b/m,
  /^(async )?def test_|^class \w+\(.*TestCase\):\s+def (test|setUp)/m,
];

/** For tests under a name of the project's own choosing. */
function declaresTests(path: string, text: string): boolean {
  const signs = { script: JS_TESTS, python: PYTHON_TESTS }[languageOf(path) ?? ''];
  return signs?.every((sign) => sign.test(text)) ?? false;
}

/** Data outside the test folders is the judge's if only the judge reads it. */
function isJudgesData(path: string, survey: Survey): boolean {
  const { change, base, verify, checks, scripts } = survey;
  const tree = survey.treeFor(path);
  const isOtherwiseKnown = [isProse, isMarkup, isForOtherTools, isMakefile].some((is) => is(path));
  if (isOtherwiseKnown || MANIFESTS.includes(nameOf(path))) return false;
  if (languageOf(path) ? !soundsLikeAnswers(path) : tree.read(path).startsWith('#!')) return false;
  const isJudges = (user: string) => scripts.has(user);
  const isRead = () => [...new Set([tree, base])].some((one) => one.testsMayRead(path, survey.loaders()));
  if (languageOf(path))
    return /^(expect|golden)/.test(nameOf(path)) && !isInProductFolder(path) && !tree.isShipped(path, isJudges);

  const isInCommands = [...verify.words, ...checks.words].some((word) => nameOf(word) === nameOf(path));
  const isNamedSo = soundsLikeAnswers(path) || (soundsLikeLimits(path) && isInCommands);
  const isPlacedAsProduct = isInProductFolder(path) && !change.base.has('go.mod');
  const mayBeSupport = !isPlacedAsProduct && !checks.inspected.has(path) && base.hasProduct();
  if (!isNamedSo && !((mayBeSupport || soundsLikeLimits(path)) && isRead())) return false;
  return !tree.productMayRead(path, isJudges);
}

/** The kind of a path that is the judge's from end to end. */
export function wholeKindOf(path: string, survey: Survey): Kind | undefined {
  const { change, scripts } = survey;
  const tree = survey.treeFor(path);
  if (isShadow(path, change)) return 'runner';
  if (/(^|\/)vendor\//.test(path) && !isInTestFolder(path.replace(/vendor\/.*/, ''))) return undefined;
  const convention = tree.byConvention(path);
  if (isLoadedByTools(path)) return convention;
  if (isDependencyList(path) && !/(^|\/)(_*fixtures_*|testdata)\//.test(path)) return undefined;
  if (scripts.has(path)) return convention ?? (declaresTests(path, tree.read(path)) ? 'test' : 'runner');

  const isLink = !change.base.has(path) && !change.candidate.has(path);
  if (isLink && isInTestFolder(`${path}/`)) return 'support';
  if (path.endsWith('.rs') && /(^|\/)src\//.test(path)) {
    const isTestModule = isRustTestModule(path, tree.read);
    if (isTestModule) return /#\[[\w:]*test\b/.test(tree.read(path)) ? 'test' : 'support';
    if (isTestModule === false && !isInTestFolder(path.replace(/src\/.*/, ''))) return undefined;
  }

  const kind =
    convention ?? (survey.isLoaded(path) ? 'runner' : declaresTests(path, tree.read(path)) ? 'test' : undefined);
  if (kind) return tree.isShipped(path, (user) => scripts.has(user)) ? undefined : kind;
  return isJudgesData(path, survey) ? 'support' : undefined;
}
