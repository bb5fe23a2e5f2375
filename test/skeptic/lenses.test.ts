import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lensName } from '../../harness/agents/model-server/settings.ts';
import { parseReview } from '../../harness/artifacts/review.ts';
import personas from '../../skeptic/personas.json';
import { sh } from '../system/support.ts';
import { ALL_LENSES, answers, calls, challenge, makeFolder, satisfied, says, submits } from './support.ts';

const LENSES = ['hawk', 'inspector', 'advocate', 'monkey'];
const promptOf = ({ messages }) => messages[1].content;
const lensOf = (request) => /# Your lens: (\w+)/.exec(promptOf(request))[1];
const finds = (...findings) => submits({ verdict: 'ISSUES', findings, reasoning: 'Verdict: ISSUES' });
const reviewOf = ({ text }) => parseReview(text, ['SATISFIED', 'ISSUES']);

test('the four lenses differ only in how the prompt ends', async () => {
  const diff = '--- a/average.js\n+++ b/average.js\n@@ -2 +2 @@\n-return 0;\n+return sum / list.length;\n';
  const input = { diff, evidence: '3 passed', instructions: 'Use tabs.' };
  const { requests } = await challenge([submits(satisfied)], input, ALL_LENSES);
  expect([requests.map(lensOf), Object.keys(personas), lensName.options]).toEqual([LENSES, LENSES, LENSES]);
  const prefixes = requests.map((request) => JSON.stringify(request).replace(/# Your lens: [^"]*/, ''));
  expect(new Set(prefixes).size).toBe(1);
  expect(promptOf(requests[0])).toMatch(/Use tabs.*3 passed.*\+return sum.*1: const sum = 0;.*# Your lens/s);
  expect(promptOf(requests[0])).not.toContain('only one part');
});

test('a file that the prompt holds is not sent again', async () => {
  const diff = '--- a/average.js\n+++ b/average.js\n@@ -2 +2 @@\n+return sum / list.length;\n';
  const { requests } = await challenge([calls(['read_file', { path: './average.js' }]), submits(satisfied)], { diff });
  expect(JSON.stringify(requests[1]).match(/1: const sum|shown above/g)).toEqual(['1: const sum', 'shown above']);
});

test('one lens without a valid review fails the whole', async () => {
  const { result, text } = await challenge([submits(satisfied), submits(satisfied), says('Fine.')], {}, ALL_LENSES);
  expect(result.isError).toBe(true);
  expect(text).toContain('as the advocate lens');
});

test('duplicates are folded, earlier ids are kept, and invented ones are not', async () => {
  const at = { file: 'average.js', line: 2 };
  const replies = [
    finds({ ...at, severity: 'medium', claim: 'An empty list gives NaN', repro: 'node a.js', id: 'F9' }),
    finds(
      { ...at, severity: 'high', claim: 'An empty list gives NaN here' },
      { severity: 'low', claim: 'Old', id: 'F1' },
    ),
    finds(
      { ...at, severity: 'medium', claim: 'An empty list gives NaN', repro: 'node b.js', id: 'F9' },
      { severity: 'low', claim: 'Old, reworded', id: 'f1' },
      { ...at, severity: 'note', claim: 'The sum is never added up' },
    ),
    submits({ ...satisfied, reasoning: 'Verdict: SATISFIED' }),
  ];
  const earlier = '---\nverdict: ISSUES\nfindings:\n  - id: F1\n    severity: low\n    claim: Old\n---\n';
  expect(reviewOf(await challenge(replies, { earlier }, ALL_LENSES))).toEqual({
    verdict: 'ISSUES',
    body: expect.stringContaining('## monkey'),
    findings: [
      { ...at, severity: 'high', claim: 'An empty list gives NaN here', repro: 'node a.js' },
      { ...at, severity: 'medium', claim: 'An empty list gives NaN', repro: 'node b.js' },
      { severity: 'low', claim: 'Old', id: 'F1' },
      { ...at, severity: 'note', claim: 'The sum is never added up' },
    ],
  });
});

test('a citation that the gate would refuse is corrected or dropped, with no second call', async () => {
  const snapshot = makeFolder({ 'src/a.js': 'one\ntwo\n', 'ignored.js': 'one\n', '.gitignore': 'ignored.js' });
  symlinkSync('src/a.js', join(snapshot, 'link.js'));
  sh(snapshot, 'git init -q; git add .; git commit -qm Start');
  const diff = '--- a/src/a.js\n+++ b/src/a.js\n@@ -1 +1 @@\n+one\n--- a/gone.js\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n';
  const cases = [
    ['src/a.js', 2, 'src/a.js:2'],
    ['b/src/a.js', 1, 'src/a.js:1'],
    ['a.js', 1, 'src/a.js:1'],
    ['src/a.js', 3, 'src/a.js:'],
    ['gone.js', 7, 'gone.js:'],
    ['link.js', 2, 'link.js:'],
    ['src', 1, 'src:'],
    ['ignored.js', 1, ':'],
    ['../elsewhere.js', 1, ':'],
    [undefined, 1, ':'],
  ];
  const reply = finds(
    ...cases.map(([file, line], n) => ({ severity: 'high', claim: `${n} commit abc123${n}`, file, line })),
  );
  const answer = await challenge([reply], { snapshot, diff });
  expect(reviewOf(answer).findings.map(({ file = '', line = '' }) => `${file}:${line}`)).toEqual(
    cases.map(([, , to]) => to),
  );
  expect(answer.text).not.toContain('abc123');
  expect(answer.requests).toHaveLength(1);
});

describe('a diff larger than the context', () => {
  const marks = Array.from({ length: 600 }, (_, n) => `mark${n}end`);
  const hunk = (mark, n) => `@@ -${n * 9 + 1},0 +${n * 9 + 1},1 @@\n+const ${mark} = compute(first, second, third);\n`;
  const diff = [0, 200, 400]
    .map(
      (n) =>
        `diff --git a/f${n} b/f${n}\n--- a/f${n}\n+++ b/f${n}\n${marks
          .slice(n, n + 200)
          .map(hunk)
          .join('')}`,
    )
    .join('');
  const tokensOf = (body) => Math.ceil(JSON.stringify([body.messages, body.tools]).length / 3.5);
  const refuses = (message) => (response) => answers(400, message)(response);

  test.each([
    ['is declared', { DF_SKEPTIC_CONTEXT: '6000' }, {}, undefined],
    ['is reported', {}, { '/props': { default_generation_settings: { n_ctx: 6000 } } }, undefined],
    ['is named in a refusal', {}, {}, refuses('{"error":{"message":"exceeds the context size","n_ctx":6000}}')],
    ['is only hinted at', {}, {}, refuses('The prompt is too long')],
    [
      'is overstated, which shows only in a cut prompt',
      { DF_SKEPTIC_CONTEXT: '32768' },
      {},
      () => ({ ...finds({ severity: 'high', claim: 'CUT' }), promptTokens: 4096 }),
    ],
  ])('reaches every lens whole when the size %s', async (_, env, pages, overflow) => {
    const read = [];
    const reply = (response, body) => {
      if (tokensOf(body) > 6000) return overflow(response);
      if (!body.tools) return says('No idea.');
      read.push(body);
      return { ...submits(satisfied), promptTokens: tokensOf(body) };
    };
    const answer = await challenge([reply], { diff, evidence: 'ok\n'.repeat(3000) }, { ...ALL_LENSES, ...env }, pages);
    expect(reviewOf(answer)).toMatchObject({ verdict: 'SATISFIED', findings: [] });
    for (const lens of LENSES) {
      const seen = read.filter((body) => lensOf(body) === lens).flatMap((body) => promptOf(body).match(/mark\d+end/g));
      expect(seen).toEqual(marks);
    }
    expect(read.map(lensOf).slice(0, 5)).toEqual([...LENSES, 'hawk']);
    expect(read.every((body) => promptOf(body).includes('only one part'))).toBe(true);
    expect(answer.requests.length - read.length).toBeLessThanOrEqual(overflow ? 5 : 0);
  });

  // Keeps `bytes` of a prompt, and repeats whichever codes it can still see.
  const cutting = (bytes, usage, cut) => (_, body) => {
    const text = body.messages.map(({ content }) => content).join('');
    const kept = text.length > bytes ? cut(text, bytes) : text;
    const reply = body.tools ? submits(satisfied) : says(kept.match(/Code: \d+/g).join());
    if (body.tools && kept !== text) return finds({ severity: 'high', claim: 'CUT' });
    return { ...reply, usage: usage && { prompt_tokens: Math.ceil(kept.length / 3), completion_tokens: 9 } };
  };
  const end = (text, bytes) => text.slice(-bytes);
  const start = (text, bytes) => text.slice(0, bytes);
  const both = (text, bytes) => start(text, bytes / 2) + end(text, bytes / 2);

  test.each([
    ['its end, with no usage', cutting(4096 * 3, null, end), 3],
    ['its start, with usage that looks whole', cutting(7492 * 3, true, start), 3],
    ['both ends', cutting(7492 * 3, null, both), 3],
    ['all of it', cutting(Infinity, null), 1],
  ])('is read whole when a server hides its size and keeps %s', async (_, reply, checks) => {
    const answer = await challenge([reply], { diff });
    const reviews = answer.requests.filter(({ tools }) => tools);
    expect(reviewOf(answer)).toMatchObject({ verdict: 'SATISFIED', findings: [] });
    expect(reviews.flatMap((body) => promptOf(body).match(/mark\d+end/g))).toEqual(marks);
    expect(answer.requests.length - reviews.length).toBe(checks);
    expect(reviews.length > 1).toBe(checks > 1);
  });

  test('is refused before any model call when not even a hunk fits', async () => {
    const { text, requests } = await challenge([submits(satisfied)], { diff }, { DF_SKEPTIC_CONTEXT: '2048' });
    expect(text).toMatch(/2048 tokens is too small.*--ctx-size/);
    expect(requests).toEqual([]);
  });
});

test('old results are dropped to keep a long conversation within the context', async () => {
  const snapshot = makeFolder({ 'long.txt': 'some words on a line\n'.repeat(5000) });
  const reads = [1, 2, 3, 4, 5, 6, 7, 8].map((n) => calls(['read_file', { path: 'long.txt', from_line: n * 500 }]));
  const { text, requests } = await challenge(
    [...reads, submits(satisfied)],
    { snapshot },
    { DF_SKEPTIC_CONTEXT: '8192' },
  );
  expect(text).toContain('verdict: SATISFIED');
  const results = requests[8].messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
  expect([results[0], results.at(-1)]).toEqual([
    expect.stringContaining('Dropped'),
    expect.stringContaining('4000: some'),
  ]);
  for (const { messages, max_tokens } of requests)
    expect(JSON.stringify(messages).length / 3 + max_tokens).toBeLessThan(8192);
});
