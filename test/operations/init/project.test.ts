import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { detectProject } from '../../../harness/operations/init/project.ts';
import { folderWith, printing, repoWith, runVerify, usePath } from './fixtures.ts';

test.each([
  ['an empty folder', {}],
  ['a package.json that does not parse', { 'package.json': '{' }],
  ['a Python package with no tests', { 'setup.py': '', 'app.py': '' }],
  ['a Makefile where test is only a variable or a prerequisite', { Makefile: 'test := 1\n.PHONY: test\nall: test\n' }],
])('finds nothing in %s', (_, files) => {
  expect(detectProject(repoWith(files))).toBeUndefined();
});

test('a Makefile target is the last resort, and is not counted', () => {
  const Makefile = 'lint test: build\n\t./t\n';
  expect(detectProject(repoWith({ Makefile }))).toMatchObject({
    verify: ['make test'],
    notes: [expect.stringContaining('will not be counted')],
  });
  expect(detectProject(repoWith({ Makefile, 'go.mod': '' })).language).toBe('Go');
});

test('reads a folder in which git tracks nothing yet', () => {
  expect(detectProject(folderWith({ 'go.mod': '' })).language).toBe('Go');
});

test('picks the language with the most source, and names the other', () => {
  const project = detectProject(repoWith({ 'Cargo.toml': '', 'a.rs': '', 'b.rs': '', 'tests/test_cli.py': '' }));
  expect(project).toMatchObject({ language: 'Rust', notes: [expect.stringContaining('also a Python project')] });
});

test.each([
  [{ 'package.json': '{ "workspaces": ["packages/*"] }', 'package-lock.json': '' }, /^cd \.\.\/\.\. && npm ci/],
  [
    { 'package.json': '{}', 'pnpm-workspace.yaml': 'packages: [packages/*]', 'pnpm-lock.yaml': '' },
    /^cd .*pnpm.* --frozen/,
  ],
  [{ 'package.json': '{ "workspaces": ["apps/*"] }', 'package-lock.json': '' }, /^if grep/],
])('a package is installed from the workspace that lists it: %o', (above, setup) => {
  const top = repoWith({ ...above, 'packages/api/package.json': '{ "scripts": { "test": "node --test" } }' });
  expect(detectProject(`${top}/packages/api`, top).setup).toMatch(setup);
});

test('Go: reports each test and each package that did not build', () => {
  const events = [
    { Action: 'pass', Package: 'm', Test: 'TestA' },
    { Action: 'skip', Package: 'm', Test: 'TestB' },
    { Action: 'output', Package: 'm', Test: 'TestC/x#01', Output: 'boom\n' },
    { Action: 'fail', Package: 'm', Test: 'TestC/x#01' },
    { Action: 'fail', Package: 'm' },
    { Action: 'fail', Package: 'm/broken' },
    { Action: 'skip', Package: 'm/untested' },
  ];
  usePath({ go: printing(['not json', ...events.map((event) => JSON.stringify(event))], 1) });
  const repo = repoWith({ 'go.mod': '' });
  const run = runVerify(repo, detectProject(repo).verify[0]);
  expect(run).toMatchObject({ status: 1, stdout: 'not json\nboom\n' });
  expect(run.results()).toEqual(['passed m TestA', 'skipped m TestB', 'failed m TestC/x#01', 'failed m/broken']);
});

test('Cargo: reports unit tests and doc tests, each under its binary', () => {
  const output = [
    '     Running unittests src/lib.rs (target/debug/deps/calc-0f3a)',
    'test a::b ... ok',
    'test c ... ignored, slow',
    '     Running tests/it.rs (target/debug/deps/it-77b1)',
    'test a::b ... a child process speaks',
    'FAILED',
    '   Doc-tests calc',
    'test src/lib.rs - one (line 3) ... FAILED',
    'test result: FAILED. 1 passed; 1 failed; 1 ignored',
  ];
  usePath({ cargo: printing(output, 101) });
  const repo = repoWith({ 'Cargo.toml': '' });
  const run = runVerify(repo, detectProject(repo).verify[0]);
  expect(run.status).toBe(101);
  expect(run.results()).toEqual([
    'passed calc src/lib.rs > a::b',
    'skipped calc src/lib.rs > c',
    'failed tests/it.rs > a::b',
    'failed doc-tests > src/lib.rs - one',
  ]);
});

test.each([
  ['pom.xml', 'mvnw', 'target/surefire-reports'],
  ['build.gradle.kts', 'gradlew', 'build/test-results/test'],
])("%s: gathers every module's reports and keeps the exit code", (manifest, wrapper, folder) => {
  usePath();
  const script = `for m in . 'a b'; do mkdir -p "$m/${folder}"; echo x > "$m/${folder}/TEST-Same.xml"; done; exit 7`;
  const repo = repoWith({ [manifest]: '', [wrapper]: script });
  const run = runVerify(repo, detectProject(repo).verify[0]);
  expect(run.status).toBe(7);
  expect(readdirSync(run.report)).toHaveLength(2);
});
