import { expect, test } from 'vitest';
import { modelBehind } from '../../harness/agents/model-server/model-behind.ts';
import { probeServer } from '../../harness/agents/model-server/probe.ts';
import { readConfig } from '../../harness/engine/line/config.ts';
import { answers, calls, startModel } from '../skeptic/support.ts';
import { agentAt, callDriver } from './model-server-support.ts';

const done = calls(['submit_briefing', { status: 'done', summary: 'Did it.' }]);
const props = (n_ctx) => ({ '/props': { default_generation_settings: { n_ctx } } });
const read = (keys) =>
  readConfig(`verify: x\nagents: { a: { use: openai-compatible, ${keys} } }\npersonas: { forge: a }`, ['forge']);

test('settings reach the server, and those that it will not honour are reported', async () => {
  const keys = 'model: big, context: 16k, effort: high, temperature: 0, top_p: .9, seed: 7, max_tokens: 6k';
  const model = await startModel([done], ['small'], props(8192));
  const { notices } = await callDriver({ ...read(keys).config.agents.a, url: model.url });
  expect(model.requests[0]).toMatchObject({
    ...{ model: 'big', stream: true, reasoning_effort: 'high', temperature: 0, top_p: 0.9, seed: 7, max_tokens: 4096 },
    chat_template_kwargs: { reasoning_effort: 'high' },
  });
  expect(notices.map((text) => text.split('`')[1])).toEqual(['model', 'context', 'max_tokens', 'effort']);
});

test.each(['lenses: [owl]', 'lenses: []', 'temperature: 3', 'context: 512', 'max_tokens: lots', 'steps: 0'])(
  '%s is refused',
  (keys) => {
    expect(JSON.stringify(read(keys).problems)).toContain(keys.split(':')[0]);
  },
);

test('a refusal names the keys of line.yaml, and no variable', async () => {
  const { trouble } = await callDriver(agentAt(await startModel([answers(401, '')])));
  expect(trouble.message).toMatch(/through `key_env`\.$/);
});

function ollama() {
  const models = [];
  const load = () => models.push({ name: 'tiny:latest', context_length: 5000 }) && {};
  return { '/api/ps': () => ({ models }), '/api/generate': load };
}

test.each([
  ['llama-server', ['tiny'], props(5000), true, '5000 tokens (reported)'],
  ['vLLM', [{ id: 'tiny', max_model_len: 5000 }], {}, true, '5000 tokens (reported)'],
  ['Ollama', ['other', 'tiny:latest'], ollama(), true, '5000 tokens (reported)'],
  ['LM Studio', ['tiny'], { '/api/v0/models': { data: [{ id: 'tiny', loaded_context_length: 5000 }] } }, true, '5000'],
  ['a server that does not say', ['tiny'], {}, true, 'set `context`'],
  ['a small context', ['tiny'], props(2048), false, '--ctx-size'],
  ['another model', ['loaded'], {}, true, 'serves loaded,'],
  ['a missing model', ['one', 'two'], {}, false, 'such as one, two'],
])('the probe reads %s', async (_, models, pages, ok, words) => {
  const model = await startModel([], models, pages);
  expect(await probeServer(agentAt(model, { model: 'tiny' }))).toEqual({ ok, detail: expect.stringContaining(words) });
  expect(model.requests).toEqual([]);
});

test('the model behind an agent is the one that is loaded', async () => {
  const [single, several] = [await startModel([], ['loaded']), await startModel([], ['one', 'asked'])];
  const behind = (model) => modelBehind(agentAt(model, { model: 'asked' }));
  expect([await behind(single), await behind(several)]).toEqual(['loaded', 'asked']);
  await single.stop();
  expect(await behind(single)).toBeUndefined();
});
