import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { withTokensOf } from '../../harness/agents/home/login-tokens.ts';
import { PRESETS } from '../../harness/agents/presets/index.ts';
import { readingsOf } from '../../harness/agents/presets/readings.ts';
import { follow } from '../../harness/agents/process/follow.ts';
import { expandedWord, WORD } from '../../harness/agents/shell-words.ts';
import { readReply } from '../../harness/agents/tool-loop/reply.ts';
import { troubleFrom } from '../../harness/agents/trouble/classify.ts';
import { closingNotice } from '../../harness/agents/trouble/closing-notice.ts';
import { resetTimeIn } from '../../harness/agents/trouble/reset-time.ts';
import { drawn } from '../support/secrets.ts';
import { scratch } from '../system/support.ts';
import { spelling } from './dressing.ts';
import { awkward, holds, junk, listOf, oneOf, word, words } from './support.ts';

holds(
  'a stream gives the same lines, wherever its writes are cut',
  [listOf(words, 6), listOf(fc.nat(30), 6)],
  (lines, cuts) => {
    const path = join(scratch(), 'log');
    const next = follow(path);
    let bytes = Buffer.from(lines.map((line) => `${line}\n`).join(''));
    const read = [...cuts, bytes.length].flatMap((length) => {
      appendFileSync(path, bytes.subarray(0, length));
      bytes = bytes.subarray(length);
      return [...next()];
    });
    expect(read).toEqual(lines);
  },
  40,
);

const KEYS =
  'message event usage result is_error error item part tokens cache stats data text content role permission_denials modelUsage input output input_tokens output_tokens total_cost_usd'.split(
    ' ',
  );
const TYPES = 'assistant result error turn.completed turn.failed item.completed step_finish tool_use'.split(' ');
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    oneOf(null, 7, -1, 'text', true, [], [null]),
    fc.dictionary(oneOf(...KEYS), tie('value')),
  ),
}));
const event = fc
  .tuple(oneOf(...TYPES), fc.dictionary(oneOf(...KEYS), value, { minKeys: 4 }))
  .map(([type, rest]) => JSON.stringify({ ...rest, type }));

holds(
  'no line that a CLI prints stops its reader, or gives a count that is not one',
  [oneOf(...Object.keys(PRESETS)), listOf(fc.oneof(event, words), 20)],
  (name, lines) => {
    const home = scratch();
    writeFileSync(join(home, 'log'), `${lines.join('\n')}\n`);
    for (const { request, totals, said, failure, retry } of [
      ...readingsOf(PRESETS[name], join(home, 'log'), home)(),
    ].filter(Boolean)) {
      const { id, ...counts } = { ...request, ...totals };
      for (const amount of Object.values(counts))
        expect(amount === undefined || (Number.isFinite(amount) && amount >= 0)).toBe(true);
      for (const text of [said, failure?.text, retry?.text]) expect(text ?? '').toBeTypeOf('string');
    }
  },
  40,
);

const call = fc.record({
  name: oneOf('read', 'submit_review'),
  input: fc.dictionary(oneOf('path', 'text'), fc.oneof(words, awkward), { noNullPrototype: true }),
});
const DIALECTS = [
  ({ name, input }) => JSON.stringify({ tool: name, input }),
  ({ name, input }) => `\`\`\`json\n${JSON.stringify({ name, arguments: input }, null, 2)}\n\`\`\``,
  ({ name, input }) => `<tool_call>\n${JSON.stringify({ name, arguments: input })}\n</tool_call>`,
  ({ name, input }) => `[TOOL_CALLS]${JSON.stringify([{ function: { name, arguments: JSON.stringify(input) } }])}`,
  ({ name, input }) =>
    `<function=${name}>${Object.entries(input)
      .map(([key, text]) => `<parameter=${key}>\n${text}\n</parameter>`)
      .join('')}</function>`,
];
const reply = (text) => readReply({ text, thought: '', calls: [] });

holds(
  'a call is read in any dialect, and doubted when it stands in a thought or after prose',
  [call, oneOf(...DIALECTS), words],
  (given, write, prose) => {
    expect(reply(`<think>${prose}</think>\n${write(given)}\n`)).toMatchObject({ calls: [given], isDoubtful: false });
    expect(reply(`<think>${write(given)}`).isDoubtful).toBe(true);
    expect(reply(`${write(given)}\n${prose}`).calls).toEqual([]);
  },
);

holds(
  'any reply gives only calls that it names',
  [
    junk(
      '<think>',
      '</think>',
      '<tool_call>',
      '</tool_call>',
      '<function=a>',
      '</function>',
      '```\n',
      '{"name":"a"',
      ',"arguments":',
      '}',
      '[',
      ']',
      'null',
    ),
  ],
  (text) => {
    for (const { name } of reply(text).calls) expect(text).toContain(name);
  },
  200,
);

const NOW = Date.UTC(2027, 0, 4, 12);

holds(
  'a reset is read from a span, a date or a clock in any zone',
  [fc.integer({ min: 1, max: 23 * 60 }), oneOf('UTC', 'Asia/Kolkata', 'America/New_York'), spelling],
  (minutes, timeZone, spell) => {
    const time = NOW + minutes * 60_000;
    const clock = new Date(time).toLocaleTimeString('en', { timeZone, timeStyle: 'short' });
    const notices = [
      spell(`try again in ${Math.floor(minutes / 60)} hours and\r\n${minutes % 60} minutes`),
      `${spell('resets at')} ${new Date(time).toISOString()}`,
      `${spell(`resets ${clock}`)} (${timeZone})`,
      `limit reached|${time / 1000}`,
    ];
    expect(notices.map((notice) => resetTimeIn(notice, NOW))).toEqual(notices.map(() => time));
  },
  40,
);

const notice = junk(
  'try again in ',
  'resets ',
  'at ',
  'retry-after: ',
  '99999999999',
  '9',
  '12',
  ':',
  'pm',
  ' days',
  'Feb 30, ',
  ' (A/B)',
  'Error: ',
  '429 ',
  'rate limit',
  '2027-13-45T99:99',
);

holds(
  'any notice gives no reset or a real time, and quotes only its own words',
  [notice],
  (text) => {
    const time = resetTimeIn(text, NOW);
    if (time !== undefined) expect(new Date(time).getTime()).not.toBeNaN();
    expect(text).toContain(closingNotice(text)?.text.split('\n')[0] ?? '');
    expect(troubleFrom({ text, status: 429 }, '')).toBeDefined();
  },
  300,
);

holds(
  'a run line is cut into the words that were quoted into it',
  [listOf(fc.tuple(words, oneOf('"', "'")), 4)],
  (parts) => {
    const line = parts.map(([text, quote]) => `${quote}$DF_LINE/${text}${quote}`).join(' ');
    const read = (line.match(new RegExp(WORD, 'g')) ?? []).map((one) => expandedWord(one, '/a $& b'));
    expect(read).toEqual(parts.map(([text]) => `/a $& b/${text}`));
  },
  50,
);

holds(
  "a login file takes an agent's new token, and nothing else",
  [word, fc.oneof(awkward, word), fc.nat()],
  (url, other, seed) => {
    const file = (settings) => Buffer.from(JSON.stringify(settings));
    const token = drawn(32, `new ${seed}`);
    const merged = withTokensOf(
      file({ url, access_token: drawn(32) }),
      file({ url: other, run: other, access_token: token }),
      'auth.json',
    );
    expect(JSON.parse(merged)).toEqual({ url, access_token: token });
  },
  50,
);
