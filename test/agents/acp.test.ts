import { expect, test } from 'vitest';
import { shellWord } from '../../harness/system/text.ts';
import { makeUser } from './support.ts';

const scripted = (turn) => `node ${shellWord(`${import.meta.dirname}/acp-agent.mjs`)} ${turn}`;
const call = (run, settings) => makeUser().call({ use: 'acp', run, ...settings });

test('it gets the prompt, its model and permission, and a setting that it lacks is reported', async () => {
  expect(await call(scripted('works'), { model: 'large', effort: 'high' })).toMatchObject({
    answer: 'The prompt, large, allow_once',
    usage: { inputTokens: 100, cachedTokens: 90, outputTokens: 20, usd: 0.5, model: 'large', billed: true },
    notices: [expect.stringContaining('`effort: high`')],
  });
});

test.each([
  [scripted('refuses'), 'setup'],
  [scripted('limited'), 'limit'],
  [scripted('stumbles'), undefined],
  [scripted('reports'), undefined],
  [`: >"$DF_OUT"; ${scripted('limited')}`, 'limit'],
  [scripted('crashes'), undefined],
  ['echo I do not speak it', 'setup'],
  ['./not-there', 'setup'],
])('case %#: how it fails decides whether that costs an attempt', async (run, kind) => {
  expect((await call(run)).trouble?.kind).toBe(kind);
});

test('it is held to the budget unless it is known to be on a subscription', async () => {
  const spent = { usdLeft: 0, env: { ACME_TOKEN: 'dummy' } };
  const user = makeUser();
  const ask = (settings) => user.call({ use: 'acp', run: scripted('works'), ...settings }, spent);
  expect((await ask({ env: ['ACME_TOKEN'] })).trouble).toEqual({ kind: 'budget' });
  expect((await ask({ login: ['.acme/key.json'], price: { input: 1, output: 1 } })).trouble).toEqual({
    kind: 'budget',
  });
  expect((await ask({ env: ['ACME_TOKEN'], billing: 'subscription' })).usage.billed).toBe(false);
});
