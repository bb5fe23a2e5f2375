import type { Change } from '../judge-files.ts';
import { nameOf } from '../tree.ts';
import { folderOf, isUnder, joined } from './paths.ts';
import type { Survey } from './survey.ts';

/** Python's test tools, and the standard modules that they load after the working folder joins the search path. */
const PYTHON_TOOLS = new Set(
  `pytest _pytest py pluggy iniconfig unittest doctest coverage pytest_cov xdist mypy ruff flake8 pygments packaging
  argparse ast bdb dataclasses difflib fnmatch gettext inspect json logging pathlib pdb platform pprint shlex signal
  tempfile textwrap tomllib traceback typing warnings xml`.split(/\s+/),
);
const JAVA_TOOLS = /(^|\/)(org\/(junit|testng|opentest4j|assertj|hamcrest|mockito|apache\/maven\/surefire)|junit)\//;

/** Whether a change puts something in the place of the runner or a library of its, or hides tests from it. */
export function isShadow(path: string, { base, changed }: Change): boolean {
  const isNewFolder = (folder: string) => !base.paths.some((one) => isUnder(one, folder));
  const vendor = /^(.*\/)?vendor\//.exec(path)?.[0];
  // Vendored code moves with the list that pins it.
  if (vendor && base.has(`${vendor}modules.txt`)) return !changed.includes(`${vendor}modules.txt`);
  if (base.has(path)) return false;

  const [, root = '', module = '', rest] = /^(src\/)?(\w+)(\.pyc?$|\/.*\.py$)/.exec(path) ?? [];
  if (PYTHON_TOOLS.has(module)) return !rest?.startsWith('/') || isNewFolder(joined(root, module));
  const java = /\.(java|kt|class)$/.test(path) && JAVA_TOOLS.exec(path);
  if (java) return isNewFolder(path.slice(0, java.index + java[0].length - 1));
  const holdsGoTests = (folder: string) => base.paths.some((one) => isUnder(one, folder) && one.endsWith('_test.go'));
  return nameOf(path) === 'go.mod' && path !== 'go.mod' && holdsGoTests(folderOf(path));
}

/** Make takes a file or folder with a target's name as that target, made already, and runs nothing. */
export const standsForMakeTarget = (path: string, { change: { base }, verify, checks }: Survey): boolean =>
  [...verify.targets, ...checks.targets].some(
    (target) =>
      (path === target || isUnder(path, target)) &&
      !base.has(target) &&
      !base.paths.some((one) => isUnder(one, target)),
  );
