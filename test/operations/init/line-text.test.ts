import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { readConfig } from '../../../harness/engine/line/config.ts';
import { findAgents, findModelServers } from '../../../harness/operations/init/agents.ts';
import { lineText } from '../../../harness/operations/init/line-text.ts';
import { folderWith, usePath } from './fixtures.ts';

const project = { language: 'Go', verify: ['true'], notes: [] };
const template = readFileSync(new URL('../../../assembly-lines/_template/line.yaml', import.meta.url), 'utf8');

function textWith(programs, findings = {}) {
  usePath(Object.fromEntries(programs.map((name) => [name, ''])));
  return lineText({ project, agents: findAgents(), server: findModelServers()[0], ...findings });
}

test('finds programs on PATH, best first, without running them', () => {
  const ran = join(folderWith({}), 'ran');
  const script = `echo > '${ran}'`;
  usePath({ opencode: script, claude: script, lms: script, 'llama-server': script });
  expect(findAgents().map(({ name }) => name)).toEqual(['claude', 'opencode']);
  expect(findModelServers().map(({ name }) => name)).toEqual(['llama.cpp', 'LM Studio']);
  expect(existsSync(ran)).toBe(false);
});

test.each([
  [[], 'person', 'person', 'person'],
  [['ollama'], 'person', 'person', 'local'],
  [['claude'], 'claude', 'claude', 'claude'],
  [['claude', 'ollama'], 'claude', 'claude', 'local'],
  [['gemini', 'codex'], 'codex', 'gemini', 'gemini'],
  [['claude', 'opencode'], 'claude', 'opencode', 'opencode'],
  [['claude', 'codex', 'opencode'], 'claude', 'codex', 'codex'],
  [['claude', 'codex', 'gemini', 'opencode'], 'claude', 'codex', 'gemini'],
])('casts the personas from %j', (programs, forge, crucible, skeptic) => {
  const line = parse(textWith(programs));
  expect(line.personas).toEqual({ architect: forge, forge, crucible, skeptic, auditor: 'person' });
  expect(Object.keys(line.agents)).toEqual(expect.arrayContaining(Object.values(line.personas)));
});

test('warns of same-family reviews only when there will be some', () => {
  expect(textWith(['claude'])).toContain('same-family');
  expect(textWith(['claude', 'codex'])).not.toContain('same-family');
});

test('shows how to pass an API key, and passes none', () => {
  const text = textWith(['claude']);
  expect(text).toContain('# env: [ANTHROPIC_API_KEY]');
  expect(parse(text).agents.claude).toEqual({ use: 'claude-code' });
});

test('commands, paths and notes survive YAML whatever they hold', () => {
  const verify = ['true', `a: b # 'c' "$DF_REPORT"`, 'one\n  two \\\nthree'];
  const awkward = { ...project, setup: '[ -d x ] || *', verify, notes: [`${'long '.repeat(60)}\nkey: value`] };
  const { agents, personas, ...rest } = parse(textWith([], { project: awkward, repo: '../a #1' }));
  expect(rest).toEqual({ repo: '../a #1', setup: awkward.setup, verify: verify.map((run) => ({ run })) });
});

test('the template needs no agent, and shows the same optional keys', () => {
  const optionalKeys = (text) => text.slice(text.indexOf('# The rest is optional'));
  expect(parse(template).agents).toEqual({ person: { use: 'inbox' } });
  expect(optionalKeys(template)).toBe(optionalKeys(textWith([])));
});

test('the engine accepts the text, and the defaults it shows are the real ones', () => {
  const read = (text) => readConfig(text, ['architect', 'forge', 'crucible', 'skeptic', 'auditor']);
  const text = textWith(['claude', 'codex', 'gemini', 'opencode', 'ollama']);
  const uncommented = (keys) => text.replace(new RegExp(`^${keys}: `, 'gm'), (line) => line.replace('# ', ''));
  expect(read(text).problems).toEqual([]);
  expect(read(template).problems).toEqual([]);
  expect(read(uncommented(' *# [a-z_]+(?<!local)')).problems).toEqual([]);
  expect(read(uncommented('# (?!base|setup:)[a-z_]+')).config).toEqual(read(text).config);
});
