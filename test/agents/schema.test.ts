import { expect, test } from 'vitest';
import { readConfig } from '../../harness/engine/line/config.ts';

const read = (agent) => readConfig(`verify: x\npersonas: {}\nagents:\n  a: { ${agent} }\n`, []);

test.each([
  ['use: ollama, model: m', '"openai-compatible"'],
  ['use: llama.cpp', '"openai-compatible"'],
  ['use: codex, price: 3', '{ input: 3, output: 15 }'],
  ['use: codex, price: { input: 3 }', '{ input: 3, output: 15 }'],
  ['use: codex, billing: keys', 'Did you mean "key"'],
])('{ %s } is told %s', (agent, fix) => {
  expect(read(agent).problems).toMatchObject([{ message: expect.stringContaining(fix) }]);
});

test('a price of 0 is free, and `billing` has no default', () => {
  expect(read('use: codex, price: 0').config.agents.a).toStrictEqual({
    use: 'codex',
    env: [],
    price: { input: 0, output: 0 },
  });
});
