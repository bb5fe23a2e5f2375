import { expect, test } from 'vitest';
import { detectProject } from '../../../harness/operations/init/project.ts';
import { repoWith, usePath } from './fixtures.ts';

const PYTEST = '. .venv/bin/activate && python -m pytest -q --junitxml "$DF_REPORT"';
const POETRY = '[build-system]\n[tool.poetry]\nname = "a"\n[tool.poetry.group.test.dependencies]\nsix = "*"\n';

function detect(files, programs = {}) {
  usePath(programs);
  return detectProject(repoWith({ 'tests/test_a.py': '', ...files }));
}

test.each([
  [{}, ['pytest']],
  [{ 'pyproject.toml': '[tool.ruff]\n' }, ['pytest']],
  [
    { 'pyproject.toml': '[project.urls]\n[project]\noptional-dependencies.tests = [\n  "a",\n]\n' },
    ["-e '.[tests]' pytest"],
  ],
  [{ 'pyproject.toml': '[project]\n[project.optional-dependencies]\ndev = []\ntest = []\n' }, ["-e '.[test]' pytest"]],
  [{ 'pyproject.toml': '[project]\n[dependency-groups]\ndev = []\n' }, ["'pip>=25.1'", '-e . --group dev pytest']],
  [{ 'setup.py': "setup(extras_require={'testing': []})" }, ["-e '.[testing]' pytest"]],
  [{ 'setup.py': '', 'setup.cfg': '[options.extras_require]\ntest =\n  a\n' }, ["-e '.[test]' pytest"]],
  [{ 'setup.py': '', 'tox.ini': '[testenv]\ndeps =\n  a >= 1\n  py27: b\n' }, ["-e . 'a>=1' pytest"]],
  [
    { 'setup.py': '', 'requirements.txt': '.', 'requirements/test.txt': '', 'requirements-docs.txt': '' },
    ['-r requirements.txt -r requirements/test.txt', '-e . pytest'],
  ],
  [{ Pipfile: '[packages]\na = "==1"\n[dev-packages]\nb = "*"\n' }, ["'a==1' b pytest"]],
  [{ 'pyproject.toml': POETRY }, ['-e . six pytest']],
])('pip installs what %j needs, and the project only as editable', (files, installs) => {
  const { setup, verify } = detect(files);
  expect(setup.split(' && python -m pip install --quiet ')).toEqual([
    'python3 -m venv .venv && . .venv/bin/activate',
    ...installs,
  ]);
  expect(verify).toEqual([PYTEST]);
});

test('uses uv for its lockfile, and says so when it cannot', () => {
  const files = { 'uv.lock': '', 'pyproject.toml': '[project]\n[dependency-groups]\ndev = []\ntests = []\n' };
  expect(detect(files, { uv: '' }).setup).toContain('uv sync --frozen');
  expect(detect(files, { uv: '' }).setup).toContain('--group tests');
  expect(detect(files).notes).toEqual([expect.stringContaining('does not read the versions in uv.lock')]);
});

test("Poetry installs into the checkout's own environment", () => {
  const { setup } = detect({ 'pyproject.toml': POETRY }, { poetry: '' });
  expect(setup).toContain('. .venv/bin/activate && poetry install --no-interaction --with test');
});

test('puts src on the import path when there is nothing to install', () => {
  expect(detect({ 'src/a.py': '' }).verify[0]).toContain('PYTHONPATH="$PWD/src" python');
});

test('rebuilds compiled extensions before the tests', () => {
  const { verify } = detect({ 'setup.py': 'setup(ext_modules=[])' });
  expect(verify).toEqual([expect.stringContaining('--no-deps -e .'), PYTEST]);
});

test('names unittest files that pytest would not collect', () => {
  const repo = repoWith({ 'tests.py': 'class A(unittest.TestCase): pass', 'testing_tools.py': '' });
  expect(detectProject(repo).verify).toEqual([`${PYTEST} tests.py`]);
});

test("uses Django's runner unless pytest is set up for it", () => {
  expect(detect({ 'manage.py': '' }).verify[0]).toContain('manage.py test');
  expect(detect({ 'manage.py': '', 'pytest.ini': 'DJANGO_SETTINGS_MODULE = a' }).verify).toEqual([PYTEST]);
});

test('turns off pytest-flake8 where it is installed but unused', () => {
  const files = { 'requirements-dev.txt': 'pytest-flake8' };
  expect(detect(files).verify).toEqual([`${PYTEST} -p no:flake8`]);
  expect(detect({ ...files, 'pytest.ini': 'addopts = --flake8' }).verify).toEqual([PYTEST]);
});

test('pytest runs on after a failure, even where the project stops it', () => {
  const verifyWith = (addopts) =>
    detectProject(repoWith({ 'test_a.py': '', 'pytest.ini': `[pytest]\naddopts = ${addopts}\n` })).verify[0];
  expect(verifyWith('-ra -x')).toContain('--maxfail=0');
  expect(verifyWith('-p no:pytest-xdist')).not.toContain('--maxfail');
});
