import { nameOf } from '../tree.ts';
import {
  isForOtherTools,
  isInProductFolder,
  isMarkup,
  isProse,
  languageOf,
  MANIFESTS,
  soundsLikeAnswers,
  soundsLikeExcuses,
  soundsLikeHelper,
  soundsLikeLimits,
} from './conventions.ts';
import { isMakefile } from './makefile.ts';
import type { Survey } from './survey.ts';

const TEST_SIGNS: Record<string, RegExp[]> = {
  script: [/^(await )?(test|it|describe|suite)(\.\w+)?\(\s*['"`]/m],
  python: [/^(import|from) (pytest|unittest)\b|^[ \t]+assert /m, /^[ \t]*(async )?def test_/m],
};
/** Documentation and templates may show tests. */
const LONG_STRING = /("""|'''|`)[\s\S]*?\1/g;
const TEST_LIBRARY = /['"](node:test|vitest|@jest\/globals|chai|testing)['"]|^(import|from) (pytest|unittest)\b/m;
const ASSERTION_MODULE = /['"]((node:)?assert(\/strict)?|chai|vitest)['"]/;
const ASSERTS = /['"](node:)?assert(\/strict)?['"]|^[ \t]+assert |\bexpect\(|AssertionError/m;

/** For tests under a name of the project's own choosing. */
export const declaresTests = (path: string, text: string) =>
  TEST_SIGNS[languageOf(path) ?? '']?.every((sign) => sign.test(text.replace(LONG_STRING, '""'))) ?? false;

const isReadByTests = (path: string, { base, treeFor, checkers }: Survey) =>
  [...new Set([treeFor(path), base])].some((tree) => tree.testsMayRead(path, checkers()));

/** Tests import the product too, so a helper among its sources must be written as one, and named or placed as one. */
export function isStrayHelper(path: string, survey: Survey): boolean {
  if (!languageOf(path)) return false;
  const name = nameOf(path);
  const written = survey.treeFor(path).read(path);
  const isSetApart = path.includes('/') && !isInProductFolder(path);
  const isPlacedSo = isSetApart && (soundsLikeHelper(path.replace(/\/.*/, '')) || ASSERTION_MODULE.test(written));
  const text = soundsLikeHelper(name) || isPlacedSo ? written : '';
  if (TEST_LIBRARY.test(text)) return isReadByTests(path, survey);
  const holdsAnswers = /^(expected|golden|baseline|thresholds|cases|vectors|fixtures)/.test(name);
  return (holdsAnswers || ASSERTS.test(text)) && !isInProductFolder(path) && isReadByTests(path, survey);
}

/** A list of what is let through, or a budget, that `verify` or one of its scripts names. */
function isVerifiersList(path: string, { base, verify }: Survey): boolean {
  if (!soundsLikeExcuses(nameOf(path)) && !soundsLikeLimits(nameOf(path))) return false;
  const texts = [...verify.words, ...[...verify.executed].map(base.read)];
  return texts.some((text) => text.split(/[^\p{L}\d_.-]+/u).includes(nameOf(path)));
}

/** Data outside the test folders is the judge's if only the judge reads it. */
export function isStrayData(path: string, survey: Survey): boolean {
  const { change, base, verify, checks, scripts } = survey;
  const tree = survey.treeFor(path);
  const isOtherwiseKnown = [languageOf, isProse, isMarkup, isForOtherTools, isMakefile].some((is) => is(path));
  if (isOtherwiseKnown || MANIFESTS.includes(nameOf(path)) || tree.read(path).startsWith('#!')) return false;

  const isInCommands = [...verify.words, ...checks.words].some((word) => nameOf(word) === nameOf(path));
  const isNamedSo =
    soundsLikeAnswers(path) || (soundsLikeLimits(path) && isInCommands) || isVerifiersList(path, survey);
  // Go keeps its tests, and so their data, among the sources.
  const isPlacedAsProduct = isInProductFolder(path) && !change.base.has('go.mod');
  const mayBeSupport =
    soundsLikeLimits(path) || (!isPlacedAsProduct && !checks.inspected.has(path) && base.hasProduct());
  if (!isNamedSo && !(mayBeSupport && isReadByTests(path, survey))) return false;
  return !tree.productMayRead(path, (user) => scripts.has(user));
}
