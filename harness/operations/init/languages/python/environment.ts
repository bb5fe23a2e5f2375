import { findOnPath } from '../../../../system/path.ts';
import type { RepoFiles } from '../../repo-files.ts';
import { findTestDependencies, type TestDependencies } from './dependencies.ts';

/** Activating also puts the checkout's own console scripts ahead of any that the operator installed. */
export const ACTIVATE = '. .venv/bin/activate';
const CREATE = ['python3 -m venv .venv', ACTIVATE];
const PIP_INSTALL = 'python -m pip install --quiet';

export interface Environment {
  /** Makes the checkout's .venv, with pytest and an editable install of the project. */
  setup: string;
  /** Rebuilds compiled extensions, which an editable install does not follow. */
  rebuild: string;
  notes: string[];
}

function isInstallable(files: RepoFiles): boolean {
  const pyproject = files.read('pyproject.toml');
  if (/^(package-mode|package)\s*=\s*false/m.test(pyproject)) return false;
  return files.has('setup.py') || /^\[(build-system|project)\]/m.test(pyproject);
}

export function planEnvironment(files: RepoFiles): Environment {
  const dependencies = findTestDependencies(files);
  const rebuild = `${ACTIVATE} && ${PIP_INSTALL} --no-deps -e .`;
  if (files.has('uv.lock') && findOnPath('uv')) {
    const setup = withUv(dependencies).join(' && ');
    return { setup, rebuild: 'uv pip install --quiet --python .venv --no-deps --reinstall -e .', notes: [] };
  }
  const usesPoetry = files.has('poetry.lock') || /^\[tool\.poetry\]/m.test(files.read('pyproject.toml'));
  if (usesPoetry && findOnPath('poetry')) return { setup: withPoetry(dependencies).join(' && '), rebuild, notes: [] };

  const unread = ['uv.lock', 'poetry.lock', 'pdm.lock', 'Pipfile.lock'].filter(files.has);
  const notes = unread.map((lockfile) => `setup installs with pip, which does not read the versions in ${lockfile}.`);
  return { setup: withPip(dependencies, files).join(' && '), rebuild, notes };
}

function withUv({ extras, groups }: TestDependencies): string[] {
  const flags = [...extras.map((name) => `--extra ${name}`), ...groups.map((name) => `--group ${name}`)];
  if (groups.length > 0) flags.unshift('--no-default-groups');
  // Asking for pytest changes nothing when the lockfile has already installed it.
  const pytest = 'uv pip install --quiet --python .venv pytest';
  return [['uv sync --frozen', ...flags].join(' '), pytest];
}

function withPoetry({ extras, groups, poetryGroups }: TestDependencies): string[] {
  const flags = [
    ...extras.map((name) => `--extras ${name}`),
    ...[...groups, ...poetryGroups].map((name) => `--with ${name}`),
  ];
  return [...CREATE, ['poetry install --no-interaction', ...flags].join(' '), `${PIP_INSTALL} pytest`];
}

function withPip({ extras, groups, requirementFiles, packages }: TestDependencies, files: RepoFiles): string[] {
  const commands = [...CREATE];
  if (groups.length > 0) commands.push(`${PIP_INSTALL} 'pip>=25.1'`);
  if (requirementFiles.length > 0)
    commands.push([PIP_INSTALL, ...requirementFiles.map((path) => `-r ${path}`)].join(' '));
  // The project goes in last, to replace any copy of it that a requirements file brought.
  const project = isInstallable(files) ? ['-e', extras.length > 0 ? `.[${extras.join(',')}]` : '.'] : [];
  const wanted = [...project, ...groups.flatMap((name) => ['--group', name]), ...new Set([...packages, 'pytest'])];
  return [...commands, [PIP_INSTALL, ...wanted.map(quote)].join(' ')];
}

export function quote(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
