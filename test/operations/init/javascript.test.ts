import { describe, expect, test } from 'vitest';
import { detectProject } from '../../../harness/operations/init/project.ts';
import { printing, repoWith, runVerify, usePath } from './fixtures.ts';

const MOCHA = '--reporter xunit --reporter-options output="$DF_REPORT"';
const VITEST = '--run --reporter=default --reporter=junit --outputFile.junit="$DF_REPORT"';
const teed = (command) => `set -o pipefail; ${command} | tee "$DF_REPORT"`;

const detect = (scripts, files = {}, manifest = {}) =>
  detectProject(repoWith({ 'package.json': { scripts, devDependencies: { mocha: '1' }, ...manifest }, ...files }));

describe('the test script', () => {
  test.each([
    [{ test: 'mocha -R spec --bail test/' }, [`npx --no-install mocha test/ ${MOCHA}`]],
    [
      { test: 'eslint . && TZ=UTC c8 --reporter=lcov mocha "a && b"' },
      ['npx --no-install eslint .', `TZ=UTC npx --no-install c8 --reporter=lcov mocha "a && b" ${MOCHA}`],
    ],
    [{ test: 'node node_modules/mocha/bin/_mocha' }, [`node node_modules/mocha/bin/_mocha ${MOCHA}`]],
    [{ test: 'vitest watch --mode dev --reporter verbose' }, [`npx --no-install vitest --mode dev ${VITEST}`]],
    [{ test: 'ava --verbose' }, [teed('npx --no-install ava --tap')]],
    [{ test: 'tap -Rspec test/*.js' }, [teed('npx --no-install tap test/*.js --reporter=tap')]],
    [{ test: "tape 'test/*.js' | tap-spec" }, [teed("npx --no-install tape 'test/*.js'")]],
    [
      { pretest: 'npm run lint', lint: 'xo', test: 'npm run -s unit -- --exit', unit: 'mocha', posttest: 'npm audit' },
      ['npm run pretest', `npx --no-install mocha --exit ${MOCHA}`],
    ],
    [
      { test: 'run-s test:*', 'test:types': 'tsc', 'test:unit': 'vitest run' },
      ['npm run test:types', `npx --no-install vitest ${VITEST}`],
    ],
  ])('%j gains a report', (scripts, verify) => {
    expect(detect(scripts).verify).toEqual(verify);
  });

  test.each([
    'jasmine',
    'cd app && mocha',
    'mocha || true',
    'mocha > out.txt',
    'mocha "unclosed',
    'mocha $npm_package_config_files',
    'eslint mocha',
    'npm test',
    'npm run test --workspaces',
    'pnpm -r exec vitest',
  ])('`%s` is run as it is, uncounted', (script) => {
    expect(detect({ test: script })).toMatchObject({
      verify: ['npm run test'],
      notes: [expect.stringContaining('will not be counted')],
    });
  });

  test("npm's placeholder is no test command, but an installed runner with test files is", () => {
    const scripts = { test: 'echo "Error: no test specified" && exit 1' };
    expect(detect(scripts)).toBeUndefined();
    expect(detect(scripts, { 'test/a.js': '' }).verify).toEqual([`npx --no-install mocha ${MOCHA}`]);
  });

  test('builds in verify when an install builds, or the tests load built files', () => {
    expect(detect({ prepare: 'tsc', test: 'mocha' }).verify[0]).toBe('npm run prepare');
    const withTest = (source) =>
      detect({ build: 'tsc', test: 'mocha' }, { 'test/a.js': source }, { main: 'dist/a.js' });
    expect(withTest("require('..')").verify[0]).toBe('npm run build');
    expect(withTest("import '../src/a.js'").verify).toHaveLength(1);
  });
});

describe('setup', () => {
  test.each([
    [{}, 'npm install --no-package-lock --no-audit --no-fund'],
    [{ 'package-lock.json': '' }, 'npm ci --no-audit --no-fund'],
    [
      { 'package-lock.json': '', '.gitignore': 'package-lock.json' },
      'npm install --no-package-lock --no-audit --no-fund',
    ],
    [{ 'pnpm-lock.yaml': '' }, 'pnpm install --frozen-lockfile'],
    [{ 'yarn.lock': '' }, 'yarn install --frozen-lockfile'],
    [{ 'yarn.lock': '__metadata:\n' }, 'yarn install --immutable'],
    [{ 'bun.lock': '' }, 'bun install --frozen-lockfile'],
  ])('follows the tracked lockfile in %j', (files, setup) => {
    usePath({ pnpm: '', yarn: '', bun: '' });
    expect(detect({ test: 'mocha' }, files).setup).toBe(setup);
  });

  test('fetches a declared package manager that is not installed', () => {
    usePath();
    const { setup } = detect({ test: 'mocha' }, { 'pnpm-lock.yaml': '' }, { packageManager: 'pnpm@9.1.0+sha512.0' });
    expect(setup).toBe('npx --yes pnpm@9.1.0 install --frozen-lockfile');
  });
});

describe('the proposed command', () => {
  test.each(['node --test', 'node a.test.js', undefined])('reports node:test results for the script %s', (script) => {
    usePath();
    const source = "const test = require('node:test'); test('good', () => {}); test('bad', () => { throw 1; });";
    const repo = repoWith({ 'package.json': { scripts: { test: script } }, 'a.test.js': source });
    const { setup, verify } = detectProject(repo);
    const run = runVerify(repo, verify[0]);
    expect([setup, run.status]).toEqual([expect.stringMatching(/^if grep .* then npm install/), 1]);
    expect(run.results()).toEqual([expect.stringMatching(/^passed .*good/), expect.stringMatching(/^failed .*bad/)]);
  });

  test("turns Jest's JSON into TAP, with the files that did not load", () => {
    const assertionResults = [
      { status: 'passed', fullName: 'keeps\n# SKIP' },
      { status: 'todo', fullName: 'later' },
    ];
    const testResults = [
      { name: 'a.js', status: 'passed', assertionResults },
      { name: 'broken.js', status: 'failed', assertionResults: [] },
    ];
    usePath({ npx: `echo '${JSON.stringify({ testResults })}' > "$DF_REPORT"; exit 1` });
    const repo = repoWith({ 'package.json': { scripts: { test: 'jest' } } });
    const run = runVerify(repo, detectProject(repo).verify[0]);
    expect(run.status).toBe(1);
    expect(run.results()).toEqual(['passed a.js keeps # SKIP', 'skipped a.js later', 'failed broken.js']);
  });

  test("keeps a TAP runner's exit code", () => {
    usePath({ npx: printing(['ok 1 - a', '1..1'], 4) });
    const repo = repoWith({ 'package.json': { scripts: { test: 'ava' } } });
    const run = runVerify(repo, detectProject(repo).verify[0]);
    expect([run.status, run.results()]).toEqual([4, ['passed a']]);
  });
});
