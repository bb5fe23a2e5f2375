import type { RepoFiles } from '../../repo-files.ts';
import { readSettings, settingsUnder } from './settings.ts';

/** Where a project lists what its tests need. */
export interface TestDependencies {
  extras: string[];
  groups: string[];
  poetryGroups: string[];
  requirementFiles: string[];
  /** Named where pip cannot read them: in tox.ini, a Pipfile or Poetry's tables. */
  packages: string[];
}

const FOR_TESTS = /^(tests?|testing)$/;
const FOR_DEVELOPMENT = /^(dev|devel|develop|development)$/;
const REQUIREMENTS = /^(tests?\/)?([\w-]+[-_.])?requirements([-_./][\w-]+)?\.txt$/;

export function findTestDependencies(files: RepoFiles): TestDependencies {
  // Development lists add linters and documentation tools, which are slow to install and often no longer do.
  const found = [FOR_TESTS, FOR_DEVELOPMENT].map((purpose) => listedFor(purpose, files));
  const listed = found.find((lists) => Object.values(lists).some((names) => names.length > 0));
  const chosen = listed ?? {
    extras: [],
    groups: [],
    poetryGroups: [],
    requirementFiles: [],
    packages: toxPackages(files),
  };
  const runtimeFiles = files.matching(REQUIREMENTS).filter((path) => /^(|base|common)$/.test(purposeOf(path)));
  return {
    ...chosen,
    requirementFiles: [...runtimeFiles, ...chosen.requirementFiles],
    packages: [...pipfilePackages(files), ...chosen.packages],
  };
}

function listedFor(purpose: RegExp, files: RepoFiles): TestDependencies {
  const pyproject = readSettings(files.read('pyproject.toml'));
  const namesIn = (section: string, settings = pyproject) => [...settingsUnder(settings, section).keys()];
  const wanted = (names: string[]) => [...new Set(names)].filter((name) => purpose.test(name));
  const poetryGroups = wanted(namesIn('tool.poetry.group').map((key) => key.replace(/\..*/, '')));
  const poetryTables = poetryGroups.map((group) => `tool.poetry.group.${group}.dependencies`);
  if (purpose.test('dev')) poetryTables.push('tool.poetry.dev-dependencies');
  return {
    extras: wanted([
      ...namesIn('project.optional-dependencies'),
      ...namesIn('tool.poetry.extras'),
      ...namesIn('options.extras_require', readSettings(files.read('setup.cfg'))),
      ...setupPyExtras(files.read('setup.py')),
    ]),
    groups: wanted(namesIn('dependency-groups')),
    poetryGroups,
    requirementFiles: files.matching(REQUIREMENTS).filter((path) => purpose.test(purposeOf(path))),
    packages: poetryTables.flatMap((table) => namesIn(table)).filter((name) => !name.includes('.')),
  };
}

/** `dev` for requirements-dev.txt, dev-requirements.txt and requirements/dev.txt. */
function purposeOf(path: string): string {
  return path.replace(/[-_./]?requirements[-_./]?/, '').replace(/\.?txt$/, '');
}

// Any quoted key will do: pip only warns about an extra that does not exist.
function setupPyExtras(source: string): string[] {
  if (!source.includes('extras_require')) return [];
  return [...source.matchAll(/['"](\w+)['"]\s*(?::|\]\s*=)/g)].flatMap((match) => match[1] ?? []);
}

function toxPackages(files: RepoFiles): string[] {
  const lines = readSettings(files.read('tox.ini')).get('testenv.deps')?.split('\n') ?? [];
  return lines.map((line) => line.replace(/#.*|\s/g, '')).filter((line) => /^\w[\w.,<>=!~*[\]-]*$/.test(line));
}

function pipfilePackages(files: RepoFiles): string[] {
  const pipfile = readSettings(files.read('Pipfile'));
  const entries = ['packages', 'dev-packages'].flatMap((section) => [...settingsUnder(pipfile, section)]);
  return entries
    .filter(([, value]) => !/\b(path|git|file)\s*=/.test(value))
    .map(([name, value]) => name + (/"([<>=~!][^"]*)"/.exec(value.replace(/markers.*/, ''))?.[1] ?? ''));
}
