import { describe, expect, test } from 'vitest';
import { calls, challenge, challengeOf, satisfied, says, startModel, startSkeptic, submits } from './support.ts';

function expectFailure(result, ...words) {
  expect(result.isError).toBe(true);
  expect(result.structuredContent).toBeUndefined();
  for (const word of words) expect(result.content[0].text).toContain(word);
}

const answers = (status, body) => (response) => response.writeHead(status).end(body);

test.each([{}, { DF_SKEPTIC_MODEL: 'named' }])('a stopped server fails at once, given %o', async (env) => {
  const model = await startModel([]);
  const skeptic = await startSkeptic(model.url, env);
  await model.stop();
  const result = await skeptic.callTool(challengeOf(), undefined, { timeout: 2000 });
  expectFailure(result, model.url, 'ECONNREFUSED', 'Start the model server');
});

test.each([
  ['a refused key', answers(401, 'no key'), 'HTTP 401 (no key)', 'DF_SKEPTIC_API_KEY'],
  ['an unknown model', answers(404, 'no such model'), 'HTTP 404', 'DF_SKEPTIC_MODEL'],
  ['a loading model', answers(503, 'Loading model'), 'HTTP 503', 'wait'],
  ['a server error', answers(500, ''), 'HTTP 500', 'log'],
  ['a full context', answers(400, 'exceeds the available context size'), 'HTTP 400', '--ctx-size'],
  ['a model without tools', answers(400, 'does not support tools'), 'HTTP 400', 'can call tools'],
  ['a web page', answers(200, '<html>'), 'could not be used', 'OpenAI-compatible'],
  ['no choices', answers(200, '{"choices":[]}'), 'could not be used', 'OpenAI-compatible'],
  ['a dropped connection', (response) => response.destroy(), 'could not be reached', 'Start the model server'],
  ['a cut tool call', { ...submits(satisfied), finish: 'length' }, 'cut off', '--ctx-size'],
  ['a cut text', { ...says(JSON.stringify(satisfied)), finish: 'length' }, 'cut off', '--ctx-size'],
  ['a filtered answer', { ...submits(satisfied), finish: 'content_filter' }, 'content filter', 'another model'],
])('%s names the URL, the cause and the fix', async (_, reply, cause, fix) => {
  const { result, url, requests } = await challenge([reply]);
  expectFailure(result, url, cause, fix);
  expect(requests).toHaveLength(1);
});

test('a key that the server echoes is not repeated', async () => {
  const { text } = await challenge([answers(401, 'bad key sk-12345')], {}, { DF_SKEPTIC_API_KEY: 'sk-12345' });
  expect(text).toContain('bad key [key]');
});

test('no model listed, a wrong path and a URL without its scheme are each explained', async () => {
  const { url } = await startModel([], []);
  const resultAt = async (address) => (await startSkeptic(address)).callTool(challengeOf());
  expectFailure(await resultAt(url), url, 'lists no model');
  expectFailure(await resultAt(url.replace('/v1', '')), 'HTTP 404', 'end in /v1');
  expectFailure(await resultAt(url.replace('http://', '')), 'not an http(s) URL');
});

describe('a prompt cut in silence', () => {
  const diff = '+a changed line\n'.repeat(5000);

  test('voids the review', async () => {
    const { result, url } = await challenge([{ ...submits(satisfied), promptTokens: 4096 }], { diff });
    expectFailure(result, url, 'cut the prompt', '4096 tokens', '--ctx-size');
  });

  test('is caught on a later step too', async () => {
    const replies = [
      { ...calls(['list_files', {}]), promptTokens: 25_000 },
      { ...submits(satisfied), promptTokens: 4096 },
    ];
    expectFailure((await challenge(replies, { diff })).result, 'cut the prompt');
  });

  test.each([0, 999, 25_000])('is not inferred from %i tokens', async (promptTokens) => {
    expect((await challenge([{ ...submits(satisfied), promptTokens }], { diff })).text).toContain('verdict: SATISFIED');
  });
});

test('a model that never gives a review is asked three times', async () => {
  const { result, url, requests } = await challenge([says('Looks good to me!')]);
  expectFailure(result, url, 'no valid review in 3 tries', 'stronger model');
  expect(requests).toHaveLength(3);
});

test('a model that never stops reading is told to answer, then fails', async () => {
  const { result, requests } = await challenge([calls(['list_files', {}])]);
  expectFailure(result, 'no valid review in 24 steps');
  expect(requests).toHaveLength(24);
  expect(requests.at(-1).messages.at(-1).content).toContain('Call submit_review now');
  expect(requests.at(-1).tools.map((tool) => tool.function.name)).toEqual(['submit_review']);
});

test.each([
  [{ snapshot: '.' }, 'absolute path'],
  [{ snapshot: import.meta.filename }, 'not a folder'],
  [{ diff: '' }, 'diff'],
  [{ briefing: 'It all works.' }, 'briefing'],
])('the input %o is refused before any model call', async (input, words) => {
  const { result, requests } = await challenge([submits(satisfied)], input);
  expectFailure(result, words);
  expect(requests).toEqual([]);
});
