import { expect, test } from 'vitest';
import { answers, calls, event, satisfied, says, startModel, streaming, submits } from '../skeptic/support.ts';
import { makeProject } from '../support/project.ts';
import { agentAt, callDriver } from './model-server-support.ts';

const look = calls(['list_files', {}]);
const done = calls(['submit_briefing', { status: 'done', summary: 'Did it.' }]);
const asSkeptic = { writes: 'challenge', documents: { task: 'Greet', diff: '+hello' } };

test('usage is reported after every request, and a refused one costs nothing', async () => {
  const usage = { prompt_tokens: 900, completion_tokens: 10, prompt_tokens_details: { cached_tokens: 800 } };
  const model = await startModel([{ ...look, usage }, { ...look, usage }, answers(429, '')]);
  const { meters, trouble } = await callDriver(agentAt(model, { price: { input: 1, output: 2 } }));
  expect(trouble.kind).toBe('limit');
  expect(meters.map(({ inputTokens }) => inputTokens)).toEqual([900, 1800]);
  expect(meters[1]).toEqual({ billed: true, inputTokens: 1800, cachedTokens: 1600, outputTokens: 20, model: 'first' });
});

test.each([null, { prompt_tokens: 0, completion_tokens: 0 }])(
  'usage of %j is estimated, and said once',
  async (usage) => {
    const agent = agentAt(
      await startModel([
        { ...look, usage },
        { ...done, usage },
      ]),
    );
    const [first, second] = [await callDriver(agent), await callDriver(agent)];
    expect(first.meters[0].estimated).toBe(true);
    expect(first.meters[0].inputTokens).toBeGreaterThan(500);
    expect(first.meters[1].outputTokens).toBeGreaterThan(first.meters[0].outputTokens);
    expect([...first.notices, ...second.notices]).toEqual([expect.stringContaining('estimated')]);
  },
);

test.each([
  ['a builder', look, {}],
  ['the Skeptic', submits(satisfied), asSkeptic],
])('%s sends nothing once what was metered reaches a cap', async (_, reply, changes) => {
  const model = await startModel([reply]);
  let spent = 0;
  const cap = { meter: ({ inputTokens }) => (spent = inputTokens), mayGoOn: async () => spent < 200 };
  const { trouble, answer } = await callDriver(agentAt(model), { ...changes, ...cap });
  expect([trouble, answer, model.requests.length]).toEqual([{ kind: 'budget' }, undefined, 2]);
});

test('the answer that reaches a cap is kept', async () => {
  let isSpent = false;
  const cap = { meter: () => (isSpent = true), mayGoOn: async () => !isSpent };
  const { trouble, answer } = await callDriver(agentAt(await startModel([done])), cap);
  expect([trouble, answer, isSpent]).toEqual([undefined, expect.stringContaining('Did it.'), true]);
});

test('a server that counts nothing is held to the budget', async () => {
  const model = await startModel([{ ...look, usage: null }]);
  const forge = { use: 'openai-compatible', url: model.url, context: 32768, price: { input: 1000, output: 1000 } };
  const run = await makeProject({ agents: { forge }, line: { budget: { usd: 1 } } }).json('run', 'Goal');
  expect(run).toMatchObject({ state: 'parked', reason: expect.stringContaining('budget') });
  expect(model.requests).toHaveLength(1);
});

test('a stream ends at [DONE], though the server leaves it open', async () => {
  const chunk = { choices: [{ delta: { content: '{"status":"done","summary":"Did it."}' }, finish_reason: 'stop' }] };
  const leftOpen = (response) => {
    streaming(response).write(`${event(chunk)}data: [DO`);
    setTimeout(() => response.write('NE]\n\n'), 20);
  };
  expect((await callDriver(agentAt(await startModel([leftOpen])))).answer).toContain('Did it.');
});

test('a long prompt that the model is not shown to read is never sent, unless `context` is given', async () => {
  const model = await startModel([(_, { tools }) => (tools ? submits(satisfied) : says('What codes?'))]);
  const long = { ...asSkeptic, protocol: 'Be careful. '.repeat(1100) };
  const { trouble, notices } = await callDriver(agentAt(model), long);
  expect(trouble).toEqual({ kind: 'unfit', message: expect.stringContaining('set `context`') });
  expect(notices).toEqual([expect.stringContaining('Set `context`')]);
  expect((await callDriver(agentAt(model, { context: 16384, lenses: ['hawk'] }), long)).answer).toContain('SATISFIED');
  expect(model.requests.map(({ tools }) => Boolean(tools))).toEqual([false, true]);
});
