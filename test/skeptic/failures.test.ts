import { expect, test } from 'vitest';
import {
  answers,
  calls,
  challenge,
  challengeOf,
  event,
  satisfied,
  says,
  startModel,
  startSkeptic,
  streaming,
  submits,
} from './support.ts';

function expectFailure(result, ...words) {
  expect(result.isError).toBe(true);
  expect(result.structuredContent).toBeUndefined();
  for (const word of words) expect(result.content[0].text).toContain(word);
}

test.each([{}, { DF_SKEPTIC_MODEL: 'named' }])('a stopped server fails at once, given %o', async (env) => {
  const model = await startModel([]);
  const skeptic = await startSkeptic(model.url, env);
  await model.stop();
  const result = await skeptic.callTool(challengeOf(), undefined, { timeout: 10_000 });
  expectFailure(result, model.url, 'ECONNREFUSED', 'Start the model server');
});

const halfway = (response) => streaming(response).write(event({ choices: [{ delta: { content: '{' } }] }));
const endsWith = (text) => (response) => halfway(response) && response.end(text);

test.each([
  ['a refused key', answers(401, 'no key'), 'setup', 1, 'HTTP 401 (no key)', 'DF_SKEPTIC_API_KEY'],
  ['an unknown model', answers(404, 'no such model'), 'setup', 1, 'HTTP 404', 'DF_SKEPTIC_MODEL'],
  ['a refused setting', answers(400, 'Unsupported: reasoning_effort'), 'setup', 1, 'HTTP 400', '`effort`'],
  ['a spent quota', answers(402, 'no credit'), 'limit', 1, 'HTTP 402', 'quota'],
  ['a loading model', answers(503, 'Loading model'), 'outage', 3, 'HTTP 503', 'wait'],
  ['a full context', answers(400, 'exceeds the available context size'), 'unfit', 1, 'HTTP 400', '--ctx-size'],
  ['a web page', answers(200, '<html>'), 'setup', 1, 'could not be used', 'OpenAI-compatible'],
  ['no choices', answers(200, '{"choices":[]}'), 'setup', 1, 'could not be used', 'OpenAI-compatible'],
  ['a stream that stops short', endsWith(''), 'outage', 3, 'broke off', 'log'],
  [
    'an error in a stream',
    endsWith(event({ error: { message: 'Slow down', code: 429 } })),
    'limit',
    1,
    'Slow down',
    'Wait',
  ],
  [
    'text that the server cannot parse',
    endsWith(event({ error: { code: 500, message: 'Failed to parse input at pos 2: context window' } })),
    'unfit',
    3,
    'could not parse',
    'stronger model',
  ],
  [
    'a context filled by other requests',
    answers(500, 'Context size has been exceeded.'),
    'outage',
    3,
    'HTTP 500',
    '--parallel 1',
  ],
  ['silence', () => undefined, 'outage', 1, 'went silent', '`idle`'],
  ['silence in a stream', halfway, 'outage', 1, 'went silent', '`idle`'],
  ['cut answers', { ...submits(satisfied), finish: 'length' }, 'unfit', 3, 'cut off', '`max_tokens`'],
  [
    'an endless answer',
    (response) => streaming(response).write(event({ choices: [{ delta: { content: 'la '.repeat(50_000) } }] })),
    'unfit',
    3,
    'cut off',
    '`max_tokens`',
  ],
  ['prose', says('Looks good to me!'), 'unfit', 3, 'no valid answer in 3 tries', 'stronger model'],
  [
    'a filtered answer',
    { ...submits(satisfied), finish: 'content_filter' },
    'unfit',
    1,
    'content filter',
    'another model',
  ],
])('%s names the URL, the cause and the fix', async (name, reply, kind, tries, cause, fix) => {
  const env = name.startsWith('silence') ? { DF_SKEPTIC_IDLE_MS: '300' } : {};
  const { result, url, requests } = await challenge([reply], {}, env);
  expectFailure(result, url, cause, fix);
  expect(result._meta.trouble.kind).toBe(kind);
  expect(requests).toHaveLength(tries);
});

test('a server error and a dropped connection are tried again', async () => {
  const { text } = await challenge([answers(500, ''), (response) => response.destroy(), submits(satisfied)]);
  expect(text).toContain('verdict: SATISFIED');
});

test.each(['120', new Date(Date.now() + 600_000).toUTCString()])('a rate limit gives its reset: %s', async (after) => {
  const { result } = await challenge([answers(429, '', { 'retry-after': after })]);
  const expected = after === '120' ? Date.now() + 120_000 : Date.parse(after);
  expect(Math.abs(result._meta.trouble.resetAt - expected)).toBeLessThan(10_000);
});

test('a bad setting is named', async () => {
  expectFailure((await challenge([], {}, { DF_SKEPTIC_LENSES: 'hawk,owl' })).result, 'DF_SKEPTIC_LENSES', 'monkey');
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

test('a model that never stops reading is told to answer, then fails', async () => {
  const wander = (_, { messages }) => calls(['search', { pattern: `${messages.length}` }]);
  const { result, requests } = await challenge([wander], {}, { DF_SKEPTIC_STEPS: '5' });
  expectFailure(result, 'steps have run out', 'Raise `steps`');
  expect(requests).toHaveLength(5 + 2);
  expect(requests[4].messages.at(-1).content).toContain('Call submit_review now');
  expect(requests[4].tools.map((tool) => tool.function.name)).toEqual(['submit_review']);
});

test('a model that repeats itself is told to answer at once', async () => {
  const { requests } = await challenge([calls(['list_files', {}]), calls(['list_files', {}]), submits(satisfied)]);
  expect(requests.map(({ tools }) => tools.length)).toEqual([4, 4, 1]);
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
