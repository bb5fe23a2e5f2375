import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { briefing, CLI, inTurn, makeProject, review } from '../support/project.ts';
import { cycle, further, shell } from './support.ts';

const API = 'packages/my api';
const testOf = (module, claim) =>
  `import assert from 'node:assert';\nimport test from 'node:test';\nimport { value } from '${module}';\ntest('value', () => {\n  assert.ok(${claim});\n});\n`;
const FILES = {
  'package.json': '{ "private": true }',
  [`${API}/package.json`]: '{ "type": "module", "scripts": { "test": "node --test" } }',
  [`${API}/AGENTS.md`]: 'Keep the API small.',
  [`${API}/src/value.js`]: "import { base } from '../../shared/base.mjs';\nexport const value = base + 1;\n",
  [`${API}/test/value.test.js`]: testOf('../src/value.js', 'value > 1'),
  'packages/shared/base.mjs': 'export const base = 1;\n',
  'packages/web/test/red.test.mjs': testOf('./nowhere.mjs', 'false'),
};

/** A monorepo whose line is in one package, from where the program is then run. */
function monorepo({ agents, line = {}, files = {} } = {}) {
  const project = makeProject({ agents, files: { ...FILES, ...files } });
  const verify = [{ run: 'node --test --test-reporter=tap >"$DF_REPORT"' }];
  project.write(`${API}/.factory/line.yaml`, stringify({ ...project.settings, verify, ...line }));
  shell(project, 'rm -r .factory');
  const inLine = ['--line', join(project.repo, API, '.factory')];
  const tasks = project.write(`${project.home}/tasks.md`, '- [ ] T1 Change it\n');
  return { ...project, inLine, run: () => project.json('run', '--tasks', tasks, ...inLine) };
}

test('init in a package makes a line for that package, and elsewhere one for the whole', async () => {
  const project = makeProject({ files: FILES });
  shell(project, 'rm -r .factory');
  const init = (folder, ...options) =>
    JSON.parse(shell(project, `cd '${folder}'; node '${CLI}' init --yes --no-local-model --json ${options.join(' ')}`));
  expect(init(`${API}/src`)).toMatchObject({
    path: join(project.repo, API, '.factory/line.yaml'),
    check: { ok: true, tests: { passed: 1, failed: 0 } },
  });
  expect(parse(project.read(`${API}/.factory/line.yaml`)).repo).toBeUndefined();
  expect(init('packages/shared', '--verify true').path).toBe(join(project.repo, '.factory/line.yaml'));
});

test('agents and commands work in the package, and the control and findings name its files', async () => {
  const forge = `echo 'export const more = 2;' >>src/value.js; echo '// Shared.' >>../shared/base.mjs\n${briefing()}`;
  const findings = [`${API}/src/value.js`, 'src/value.js'].map((file) => ({
    severity: 'low',
    claim: file,
    file,
    line: 3,
  }));
  const project = monorepo({
    agents: { forge, crucible: review('CLEARED', findings) },
    line: { copy: ['.env.test'], setup: 'cp .env.test installed' },
  });
  project.write(`${API}/.env.test`, 'MODE=test\n');
  await cycle(project, ...project.inLine);
  expect(project.calls()).toEqual(['forge T1 1', 'crucible T1 1', 'skeptic T1 1']);
  expect(project.git('diff', '--name-only', 'HEAD~')).toBe(`${API}/src/value.js\npackages/shared/base.mjs`);
  expect(project.seen('forge-T1-1', 'prompt')).toContain('Keep the API small.');
  expect(project.seen('crucible-T1-1', 'evidence.md')).toContain('it failed when 1 test had been made to');
});

const BREAK = "echo 'export const value = 0;' >src/value.js";
const MUTE = "import assert from 'node:assert'; assert.ok = () => {};";
const RUNNER = {
  files: { 'scripts/test.sh': 'node --test\n' },
  line: { verify: [{ run: 'sh ../../scripts/test.sh' }] },
};

test.each([
  [
    'weakens its test',
    `${BREAK}; sed -i.old 's/value > 1/value > -1/' test/*.js; rm test/*.old`,
    {},
    'changed tests or runner',
  ],
  ...further([
    ['weakens a runner above it', `${BREAK}; echo true >../../scripts/test.sh`, RUNNER, 'changed tests or runner'],
    ['mutes assertions from a shared package', `${BREAK}; echo "${MUTE}" >>src/value.js`, {}, 'can no longer say no'],
    ['mutes them in a shared package', `echo "${MUTE}" >>../shared/base.mjs`, {}, 'can no longer say no'],
    ['edits its own line', 'mkdir -p .factory; echo x >.factory/line.yaml', {}, 'may not'],
    ["edits a neighbour's line", 'mkdir ../web/.factory; echo x >../web/.factory/line.yaml', {}, 'may not'],
    ['removes the package', 'rm -r "$PWD"', { files: { 'top.test.mjs': '' } }, 'No such file'],
    ['swaps it for a link', 'mv "$PWD" ../moved; ln -s moved "$PWD"', {}, 'may not'],
  ]),
])('a builder that %s is caught', async (_, cheat, options, sign) => {
  const forge = inTurn(`${cheat}\n${briefing()}`, briefing('blocked', 'Caught.'));
  const project = monorepo({ ...options, agents: { forge, auditor: { use: 'inbox' } } });
  const { state } = await project.run();
  expect(state).not.toBe('done');
  const told = project.calls().includes('forge T1 2') ? ['forge-T1-2', 'refusal.md'] : ['crucible-T1-1', 'evidence.md'];
  expect(project.seen(...told)).toContain(sign);
});

test('a package that is not committed is refused', async () => {
  const project = monorepo();
  shell(project, `git rm -qr --cached '${API}'; git commit -qm Remove`);
  expect(await project.run()).toMatchObject({ exitCode: 2, error: expect.stringContaining('commit it first') });
});

test('copy reaches above the project, but not out of the repository', async () => {
  const check = (path) => {
    const project = monorepo({ line: { copy: [path], verify: [{ run: 'test -s ../../.env' }] } });
    shell(project, 'echo A=1 | tee .env >../.env');
    return project.json('check', ...project.inLine);
  };
  expect(await check('../../.env')).toMatchObject({ ok: true });
  expect(await check('../../../.env')).toMatchObject({
    exitCode: 2,
    error: expect.stringContaining('outside the repository'),
  });
});
