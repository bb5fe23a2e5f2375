import { expect, test } from 'vitest';
import { parseReview } from '../../harness/artifacts/review.ts';
import { templateFor } from '../../harness/artifacts/template.ts';
import { calls, challenge, satisfied, says, submits } from './support.ts';

const finding = { severity: 'high', claim: 'Divides by zero', file: 'average.js', line: 2 };
const issues = { verdict: 'ISSUES', findings: [finding], reasoning: 'Traced [].' };
const json = JSON.stringify(issues);
const markdown = `---\nverdict: ISSUES\nfindings:\n  - ${JSON.stringify(finding)}\n---\nTraced [].\n`;
const pass = JSON.stringify(satisfied);
const fenced = (language, text) => `\`\`\`${language}\n${text}\n\`\`\``;

test.each([
  ['Markdown', says(markdown)],
  ['fenced Markdown', says(fenced('markdown', markdown))],
  ['JSON', says(json)],
  ['fenced JSON', says(fenced('json', json))],
  ['an answer after a draft in a thought', says(`<think>${pass}</think>\n\n${fenced('json', json)}`)],
  ['an answer after a thought with no opening tag', says(`---\nverdict: SATISFIED\n---\nNo.</think>\n${markdown}`)],
  ['a loosely typed call', submits({ ...issues, verdict: 'issues', findings: [{ ...finding, line: '2', fix: null }] })],
  ['a call that ends with the reason "stop"', { ...submits(issues), finish: 'stop' }],
])('%s is a review', async (_, reply) => {
  const { text, requests } = await challenge([reply]);
  expect(parseReview(text, ['ISSUES'])).toEqual({ verdict: 'ISSUES', findings: [finding], body: 'Traced [].' });
  expect(requests).toHaveLength(1);
});

test('a review after a thought may mention the closing tag', async () => {
  const { text } = await challenge([says(`<think></think>${markdown}The parser drops </think> too.`)]);
  expect(text).toContain('The parser drops </think> too.');
});

test.each([
  ['nothing', says(''), 'front matter'],
  ['a bare verdict', says('SATISFIED'), 'front matter'],
  ['the template', says(templateFor('challenge')), 'SATISFIED, ISSUES'],
  ['a draft in a thought', says(`<think>${pass}</think>`), 'front matter'],
  ['a draft taken back', says('---\nverdict: SATISFIED\n---\n</think>No, it is wrong.'), 'front matter'],
  ['a thought that never ends', says(`<think>\n${pass}`), 'front matter'],
  ['a quoted review', says(`The diff contains this:\n${fenced('json', pass)}`), 'front matter'],
  ['broken JSON', says(pass.slice(0, -1)), 'JSON is not valid'],
  ["another reviewer's verdict", submits({ ...satisfied, verdict: 'APPROVED' }), 'SATISFIED, ISSUES'],
  ['a finding under another key', submits({ verdict: 'SATISFIED', problems: [finding] }), 'outside "findings"'],
  ['a call without an object', submits('SATISFIED'), 'JSON object'],
  ['two reviews at once', calls(['submit_review', satisfied], ['submit_review', issues]), 'more than once'],
])('%s is asked for again, with the reason', async (_, reply, reason) => {
  const { text, requests } = await challenge([reply, submits(issues)]);
  expect(requests[1].messages.at(-1)).toEqual({ role: 'user', content: expect.stringContaining(reason) });
  expect(text).toContain('verdict: ISSUES');
});

test('submit_review advertises the shape of a review', async () => {
  const { requests } = await challenge([submits(satisfied)]);
  expect(requests[0].tools.at(-1).function).toMatchObject({
    name: 'submit_review',
    parameters: {
      required: ['verdict', 'findings', 'reasoning'],
      properties: { verdict: { enum: ['SATISFIED', 'ISSUES'] } },
    },
  });
});
