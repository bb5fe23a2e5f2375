import { describe, expect, test } from 'vitest';
import { parseReview } from '../../harness/artifacts/review.ts';
import { templateFor } from '../../harness/artifacts/template.ts';
import { ALL_LENSES, answers, calls, challenge, satisfied, says, submits } from './support.ts';

const finding = { severity: 'high', claim: 'Divides by zero', file: 'average.js', line: 2 };
const issues = { verdict: 'ISSUES', findings: [finding], reasoning: 'Traced [].' };
const json = JSON.stringify(issues);
const markdown = `---\nverdict: ISSUES\nfindings:\n  - ${JSON.stringify(finding)}\n---\nTraced [].\n`;
const pass = JSON.stringify(satisfied);
const fenced = (language, text) => `\`\`\`${language}\n${text}\n\`\`\``;
const written = (name, input) => JSON.stringify({ name, arguments: input });
const parameters = Object.entries({ ...issues, findings: JSON.stringify([finding]) })
  .map(([key, value]) => `<parameter=${key}>\n${value}\n</parameter>`)
  .join('\n');
const read = written('read_file', { path: 'average.js' });

test.each([
  ['Markdown', says(markdown)],
  ['fenced Markdown', says(fenced('markdown', markdown))],
  ['JSON', says(json)],
  ['fenced JSON', says(fenced('json', json))],
  ['an answer after a draft in a thought', says(`<think>${pass}</think>\n\n${fenced('json', json)}`)],
  ['an answer after a thought with no opening tag', says(`---\nverdict: SATISFIED\n---\nNo.</think>\n${markdown}`)],
  ['plain JSON in place of a stream', { ...submits(issues), plain: true }],
  ['a call written as text', says(`<tool_call>\n${written('submit_review', issues)}\n</tool_call>`)],
  ['a fenced call', says(fenced('json', written('submit_review', issues)))],
  ['a call in XML', says(`<function=submit_review>${parameters}</function>`)],
  [
    'a finding with the proof copied',
    submits({ ...issues, findings: [{ ...finding, proof: 'confirmed', output: 'x' }] }),
  ],
  ['a pass with a blocking finding', submits({ ...issues, verdict: 'SATISFIED' })],
  ['a loosely typed call', submits({ ...issues, verdict: 'issues', findings: [{ ...finding, line: '2', fix: null }] })],
  ['a call that ends with the reason "stop"', { ...submits(issues), finish: 'stop' }],
])('%s is a review', async (_, reply) => {
  const { text, requests } = await challenge([reply]);
  expect(parseReview(text, ['ISSUES'])).toEqual({
    verdict: 'ISSUES',
    findings: [finding],
    body: expect.stringContaining('Traced [].'),
  });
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
  ['a quoted review', says(`The diff contains this:\n${fenced('json', pass)}`), 'no words before or after'],
  ['JSON and then a sentence', says(`${fenced('json', pass)}\nAnything else?`), 'no words before or after'],
  [
    'a call inside a thought',
    says(`<think><tool_call>${written('submit_review', satisfied)}</tool_call>`),
    'outside any thought',
  ],
  ['a quoted call', says(`It says:\n<tool_call>${written('submit_review', satisfied)}</tool_call>`), 'whole reply'],
  ['a cut answer', { ...submits(satisfied), finish: 'length' }, 'cut off'],
  ['ISSUES with no finding', submits({ ...issues, findings: [] }), '"findings" is empty'],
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
      required: ['reasoning', 'findings', 'verdict'],
      properties: { verdict: { enum: ['SATISFIED', 'ISSUES'] } },
    },
  });
});

test.each([
  ['in tags', says(`Let me look.\n<tool_call>\n${read}\n</tool_call>`)],
  ['in a tag that never closes', says(`<tool_call>\n${read}\n`)],
  ['in a thought', says(`<think>Hm.<tool_call>${read}</tool_call></think>`)],
  ['in a thought that never ends', says(`<think>Hm.<tool_call>${read}</tool_call>`)],
  ["in the server's reasoning", { message: { reasoning_content: `<tool_call>${read}</tool_call>` }, finish: 'stop' }],
  ['in a fence', says(`I will read it.\n${fenced('json', read)}`)],
  ["in Mistral's form", says(`[TOOL_CALLS][${read}]`)],
  [
    "in Qwen's XML",
    says('<tool_call>\n<function=read_file>\n<parameter=path>\naverage.js\n</parameter>\n</function>\n</tool_call>'),
  ],
])('a read written %s is carried out', async (_, reply) => {
  const { requests } = await challenge([reply, submits(issues)]);
  expect(requests[1].messages.at(-1)).toMatchObject({
    role: 'tool',
    content: expect.stringContaining('2: return sum'),
  });
});

describe('a model with no tool calling', () => {
  const inJson = [says(JSON.stringify({ tool: 'read_file', input: { path: 'average.js' } })), says(json)];
  const props = { default_generation_settings: { n_ctx: 8192 }, chat_template_caps: { supports_tools: false } };

  test.each([
    ['the server says so', [], {}, { '/props': props }],
    ['the operator says so', [], { DF_SKEPTIC_TOOLS: 'json' }, {}],
    ['the server refuses tools', [answers(400, 'tiny does not support tools')], {}, {}],
    ['it answers in prose', [says('Looks fine.')], {}, {}],
  ])('is held to a schema when %s', async (_, first, env, pages) => {
    const { text, requests } = await challenge([...first, ...inJson], {}, env, pages);
    expect(text).toContain('verdict: ISSUES');
    expect(requests).toHaveLength(first.length + 2);
    const { tools, response_format, messages } = requests.at(-1);
    expect(tools).toBeUndefined();
    expect(response_format.json_schema.schema.anyOf).toHaveLength(4);
    expect(messages[0].content).toContain('- read_file:');
    expect(messages.at(-1)).toEqual({ role: 'user', content: expect.stringContaining('2: return sum') });
  });

  test('works on a server that takes no schema, stream options or max_tokens', async () => {
    const objections = {
      tools: 'tools',
      response_format: 'response_format',
      stream_options: 'stream_options',
      max_tokens: 'max_completion_tokens',
    };
    const picky = (response, body) => {
      const refused = Object.keys(objections).find((key) => key in body);
      return refused ? answers(400, `Unsupported: see ${objections[refused]}`)(response) : says(json);
    };
    const { text, requests } = await challenge([picky], {}, ALL_LENSES);
    expect(text).toContain('verdict: ISSUES');
    expect(requests).toHaveLength(4 + 4);
    expect(requests.at(-1).max_completion_tokens).toBe(8192);
  });
});
