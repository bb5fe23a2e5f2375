import { nameOf } from '../tree.ts';
import { languageOf } from './conventions.ts';
import { foldersAbove, globPattern, joined } from './paths.ts';
import type { Survey } from './survey.ts';

const SETTINGS = ['pyproject.toml', 'setup.cfg', 'pytest.ini', '.pytest.ini', 'pytest.toml', 'tox.ini'];
const GLOB_OPTION = /--doctest-glob[=\s"'\\,]+([^\s"'\\,]+)/g;
const EXAMPLE = /^[ \t]*>>>.*(\r?\n.*\S.*)*/gm;

/** The words of `verify`, and the texts of the base's settings that bear on a path. */
export const pytestOptionsFor = (path: string, { base, verify }: Survey): string[] => [
  ...verify.words,
  ...foldersAbove(path).flatMap((folder) => SETTINGS.map((name) => base.read(joined(folder, name)))),
];

export const runsDoctests = (path: string, survey: Survey): boolean =>
  pytestOptionsFor(path, survey).some((text) => /^doctest$|--doctest-modules/.test(text));

function isCollected(path: string, survey: Survey): boolean {
  const words = [...survey.verify.words];
  if (words.some((word) => /(^|\/)(pytest|doctest)$/.test(word))) {
    const isNamed = words.some((word) => globPattern(nameOf(word)).test(nameOf(path)));
    if (isNamed || /^test.*\.txt$/.test(nameOf(path))) return true;
  }
  const globs = pytestOptionsFor(path, survey).join(' ').matchAll(GLOB_OPTION);
  return [...globs].some(([, glob = '']) => globPattern(nameOf(glob)).test(nameOf(path)));
}

/** Whether it is a document that the runner collects, and its examples differ. They share state, so one more counts too. */
export function changesDoctests(path: string, survey: Survey): boolean {
  if (languageOf(path) || !isCollected(path, survey)) return false;
  const { base, candidate } = survey.change;
  const [before, after] = [base, candidate].map((files) => files.read(path).match(EXAMPLE)?.join('\n\n'));
  return before !== after;
}
