import type { RepoFiles } from '../../repo-files.ts';
import { type Language, uncountedNote } from '../language.ts';
import { ACTIVATE, planEnvironment, quote } from './environment.ts';

const COLLECTED_BY_PYTEST = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;
const OTHER_TEST_FILE = /(^|\/)(test[^/]*|[^/]*_tests)\.py$/;
const PYTEST_CONFIGURATION = ['pytest.ini', 'pytest.toml', 'pyproject.toml', 'setup.cfg', 'tox.ini'];
/** A run that stops at its first failure reports nothing of the tests after it. */
const STOPS_EARLY = /addopts\s*=(\s*\[[^\]]*|.*(\r?\n[ \t].*)*)(?<![\w-])(-[qvs]*x|--exitfirst|--maxfail)/;
const COMPILES = /ext_modules|ext-modules|cythonize|maturin|setuptools[-_]rust|mesonpy|scikit[-_]build/;

export const python: Language = {
  sources: /\.py$/,
  detect(files) {
    const configuration = PYTEST_CONFIGURATION.map(files.read).join('\n');
    const targets = pytestTargets(files, configuration);
    if (!targets) return undefined;

    const { setup, rebuild, notes } = planEnvironment(files);
    const verify = COMPILES.test(files.read('setup.py') + files.read('pyproject.toml')) ? [rebuild] : [];
    if (files.has('manage.py') && !configuration.includes('DJANGO_SETTINGS_MODULE')) {
      verify.push(`${ACTIVATE} && python manage.py test --noinput`);
      notes.push(uncountedNote('manage.py test'));
    } else {
      // pytest runs unittest suites too. `python -m` puts the checkout's root on the import path.
      const isPackaged = files.has('setup.py') || files.read('pyproject.toml').includes('[build-system]');
      const needsSrc = !isPackaged && files.matching(/^src\/.*\.py$/).length > 0;
      const pytest = [
        'python -m pytest -q --junitxml "$DF_REPORT"',
        ...pluginFlags(files, configuration),
        ...(STOPS_EARLY.test(configuration) ? ['--maxfail=0'] : []),
        ...targets.map(quote),
      ].join(' ');
      verify.push(`${ACTIVATE} && ${needsSrc ? 'PYTHONPATH="$PWD/src" ' : ''}${pytest}`);
    }
    return { language: 'Python', setup, verify, notes };
  },
};

/** Empty when pytest finds the tests by itself, and undefined when there are none. */
function pytestTargets(files: RepoFiles, configuration: string): string[] | undefined {
  if (/^\s*([\w.]+\.)?(testpaths|python_files)\s*=|--doctest-modules/m.test(configuration)) return [];
  if (files.matching(COLLECTED_BY_PYTEST).length > 0) return [];
  const named = files.matching(OTHER_TEST_FILE).filter((path) => /\bdef test|TestCase\b/.test(files.read(path)));
  return named.length > 0 ? named : undefined;
}

/** Merely installed, pytest-flake8 stops a current pytest from starting. */
function pluginFlags(files: RepoFiles, configuration: string): string[] {
  const declared =
    configuration +
    files.read('setup.py') +
    files
      .matching(/requirements.*\.txt$/)
      .map(files.read)
      .join();
  return declared.includes('pytest-flake8') && !configuration.includes('--flake8') ? ['-p no:flake8'] : [];
}
