import { isInTestFolder } from '../test-paths.ts';
import { nameOf } from '../tree.ts';
import { isDependencyList, isLoadedByTools, isSample, languageOf } from './conventions.ts';
import { changesDoctests } from './doctests.ts';
import { shadowsTestImport } from './python-shadows.ts';
import { isRustTestModule } from './rust-modules.ts';
import { isShadow, standsForMakeTarget } from './shadows.ts';
import type { Survey } from './survey.ts';
import type { Kind } from './tree.ts';
import { declaresTests, isStrayData, isStrayHelper } from './unconventional.ts';

/** A candidate could name these from its product just to keep them in play, or to free them for the next task. */
function isPastShipping(path: string, { change, base, verify }: Survey): boolean {
  if (change.base.has(path)) return base.isInSuiteFolder(path);
  const tool = /^([\w-]+)\.conf/.exec(nameOf(path))?.[1];
  return tool ? verify.words.has(tool) : /^tests?\//.test(path) && !languageOf(path);
}

/** The kind of a path that is the judge's from end to end. */
export function wholeKindOf(path: string, survey: Survey): Kind | undefined {
  const { change, scripts } = survey;
  const tree = survey.treeFor(path);
  const convention = tree.byConvention(path);
  if (isShadow(path, change) || shadowsTestImport(path, survey)) return 'runner';
  if (standsForMakeTarget(path, survey)) return convention ?? 'runner';
  if (changesDoctests(path, survey)) return 'test';
  if (scripts.has(path)) return convention ?? (declaresTests(path, tree.read(path)) ? 'test' : 'runner');
  if (/(^|\/)vendor\//.test(path) && !isInTestFolder(path.replace(/vendor\/.*/, ''))) return undefined;
  if (isLoadedByTools(path)) return convention;
  if (isDependencyList(path) && !isSample(path)) return undefined;

  const isLink = !change.base.has(path) && !change.candidate.has(path);
  if (isLink && isInTestFolder(`${path}/`)) return 'support';
  if (path.endsWith('.rs') && /(^|\/)src\//.test(path)) {
    const isTestModule = isRustTestModule(path, tree.read);
    if (isTestModule) return /#\[[\w:]*test\b/.test(tree.read(path)) ? 'test' : 'support';
    if (isTestModule === false && !isInTestFolder(path.replace(/src\/.*/, ''))) return undefined;
  }

  const kind = convention ?? kindByUse(path, survey);
  if (!kind) return isStrayData(path, survey) ? 'support' : undefined;
  return isPastShipping(path, survey) || !tree.isShipped(path, (user) => scripts.has(user)) ? kind : undefined;
}

function kindByUse(path: string, survey: Survey): Kind | undefined {
  if (survey.isLoaded(path)) return 'runner';
  if (languageOf(path) && declaresTests(path, survey.treeFor(path).read(path))) return 'test';
  return isStrayHelper(path, survey) ? 'support' : undefined;
}
