import { expect, test } from 'vitest';
import { hasPrice, priceOf } from '../../harness/agents/price.ts';

const agent = (use: string, rest = {}) => ({ use, env: [], ...rest });
const server = (url: string, model: string, rest = {}) => agent('openai-compatible', { url, model, ...rest });
const million = { billed: true, inputTokens: 1e6, outputTokens: 1e6 };
const LOCAL = 'http://127.0.0.1:9/v1';

test("a declared price beats the agent's own, and cached tokens fall back to the input rate", async () => {
  const totals = { ...million, cachedTokens: 5e5, usd: 99 };
  expect(await priceOf(agent('codex', { price: { input: 2, output: 8, cached: 1 } }), totals)).toBe(9.5);
  expect(await priceOf(agent('codex', { price: { input: 2, output: 8 } }), totals)).toBe(10);
  expect(await priceOf(server(LOCAL, 'x', { price: { input: 0, output: 0 } }), { ...million, billed: false })).toBe(0);
});

test("the agent's own cost beats the list, unless it says that tokens were free", async () => {
  const opencode = agent('opencode', { model: 'openai/gpt-5' });
  expect(await priceOf(opencode, { ...million, usd: 3 })).toBe(3);
  expect(await priceOf(opencode, { ...million, usd: 0 })).toBe(11.25);
  expect(await priceOf(opencode, { billed: true, inputTokens: 0, outputTokens: 0, usd: 0 })).toBe(0);
  expect(await priceOf(agent('acp', { price: { input: 1, output: 1 } }), { billed: true, usd: 2 })).toBe(2);
});

test('the model that answered is priced, with cache reads and writes, and a large sum stays in the base tier', async () => {
  const totals = { ...million, inputTokens: 3e6, cachedTokens: 1e6, cacheWriteTokens: 1e6, model: 'claude-sonnet-4-5' };
  expect(await priceOf(agent('acp', { model: 'gpt-5' }), totals)).toBeCloseTo(3 + 0.3 + 3.75 + 15);
});

test('open weights cost what their host asks', async () => {
  const atGroq = await priceOf(server('https://api.groq.com/openai/v1', 'openai/gpt-oss-120b'), million);
  const atCerebras = await priceOf(agent('opencode', { model: 'cerebras/gpt-oss-120b' }), million);
  expect(atGroq).toBeGreaterThan(0);
  expect(atCerebras).toBeGreaterThan(0);
  expect(atGroq).not.toBe(atCerebras);
  expect(await priceOf(agent('opencode', { model: 'groq/openai/gpt-oss-120b' }), million)).toBe(atGroq);
});

test.each([
  ['no token counts', agent('codex', { model: 'gpt-5', price: { input: 1, output: 1 } }), { billed: true }],
  ['no model', agent('codex'), million],
  ['an unlisted model', agent('codex', { model: 'gpt-acme' }), million],
  ['a server that bills nothing', server('https://api.openai.com/v1', 'gpt-5'), { ...million, billed: false }],
  ['an unlisted host', server(LOCAL, 'deepseek-chat'), million],
  ['open weights with no host', agent('codex', { model: 'gpt-oss-120b' }), million],
  ['a local provider', agent('opencode', { model: 'ollama/gpt-oss-120b' }), { ...million, usd: 0 }],
  ['a provider named like another', agent('opencode', { model: 'my-openai/gpt-oss-120b' }), million],
])('the price is unknown with %s', async (_, priced, totals) => {
  expect(await priceOf(priced, totals)).toBeUndefined();
});

test.each([
  [true, agent('claude-code')],
  [true, agent('gemini-cli', { model: 'gemini-2.5-pro' })],
  [true, server('https://api.openai.com/v1', 'gpt-5', { key_env: 'KEY' })],
  [true, server(LOCAL, 'qwen3', { price: { input: 0, output: 0 } })],
  [false, server(LOCAL, 'gpt-5', { key_env: 'KEY' })],
  [false, agent('codex')],
  [false, agent('command', { model: 'gpt-5' })],
])('hasPrice is %s for %j', async (expected, priced) => {
  expect(await hasPrice(priced)).toBe(expected);
});
