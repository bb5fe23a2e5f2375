import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Bundle, configIn } from '../../../harness/engine/line/bundle.ts';
import { readSources } from '../../../harness/engine/line/files.ts';
import { ROOT } from '../../support/project.ts';
import { FILES } from '../../workflow/executor.ts';
import { expectProblem } from '../../workflow/marked.ts';

const LEAST = { verify: ' [npm test]', agents: ' { me: { use: inbox } }', personas: ' { forge: me }' };

/** The least line.yaml with `text` in it, in place of the key that it sets. */
const lineWith = (text) =>
  [...Object.entries(LEAST).flatMap(([key, value]) => (text.includes(`${key}:`) ? [] : `${key}:${value}`)), text].join(
    '\n',
  );
const read = (text) => configIn({ ...FILES, 'line.yaml': text });
const agent = (text) => `agents:\n  me: ${text}`;

describe('a fault in line.yaml is shown at ‸', () => {
  test.each([
    ['Unknown key "autonomie". Did you mean "autonomy"?', '‸autonomie: dark'],
    ['Unknown key "known-failures". Did you mean "known_failures"?', '‸known-failures: []'],
    ['Unknown key "attempt". Did you mean "attempts"?', 'budget: { ‸attempt: 2 }'],
    ['"sandbox" must be required, none, or a map', 'sandbox: ‸false'],
    ['"usd" must be a number of dollars', 'budget: { usd: ‸$5 }'],
    ['"usd" must be a number of dollars', 'budget: { usd: ‸-1 }'],
    ['"attempts" must be a whole number, 1 or more.', 'budget: { attempts: ‸0 }'],
    ['"budget" must be a map', 'budget: ‸5'],
    ['"setup" is empty', '‸setup:'],
    ['"setup" is empty', '‸setup: " "'],
    ['"setup" must be text, but is a list.', 'setup: ‸[npm ci, make]'],
    ['put a value that holds ": " in quotes', 'setup: ‸echo note: done'],
    ['"env" must be the name of a variable, with no value.', 'env: [HOME, ‸KEY=secret]'],
    ...['../..', '/etc/hosts', '~/.npmrc', 'a/../..', '.'].map((path) => [
      'must be a path inside the repository',
      `copy: ‸${path}`,
    ]),

    ['needs at least one command', 'verify: ‸[]'],
    ['needs at least one command', 'verify:‸'],
    ['"verify" has an empty item.', 'verify:\n  - a\n  -‸'],
    ['drops a leading ! as a tag', 'verify:\n  - run: ‸! grep -r TODO src'],
    ['Put text in quotes if it starts with [', 'verify:\n  - ‸[ -f README.md ]'],

    ['There is no persona "froge". Did you mean "forge"?', 'personas: { ‸froge: me }'],
    ['There is no agent "mee". Did you mean "me"?', 'personas: { forge: ‸mee }'],
    ['There is no agent "constructor". Choose from: me.', 'personas: { forge: ‸constructor }'],
    ['"forge" needs an agent', 'personas:\n  forge: ‸[]'],
    ['"use" cannot be "claude". Did you mean "claude-code"?', agent('{ use: ‸claude }')],
    [
      '"use" cannot be "openai". Did you mean "openai-compatible"?',
      agent('{ use: ‸openai, url: "http://127.0.0.1:1" }'),
    ],
    ['"use" cannot be "toString". Choose from:', agent('{ use: ‸toString }')],
    ['"me" must be a map, but is "inbox".', agent('‸inbox')],
    ['"run" is required.', 'agents:\n  ‸me: { use: command }'],
    ['Unknown key "run". Choose from: use, model, family, env.', agent('{ use: inbox, ‸run: x }')],
    ['"effort" cannot be "hgh". Did you mean "high"?', agent('{ use: claude-code, effort: ‸hgh }')],
    ['"url" must be an http or https address.', agent('{ use: openai-compatible, url: ‸"localhost:8000" }')],
  ])('%s (%#)', (message, text) => {
    expectProblem((line) => read(line).problems, lineWith(text), message);
  });

  test.each([
    ['', ['"verify" is required.', '"agents" is required.', '"personas" is required.']],
    [lineWith(agent('{ uses: inbox }')), ['Unknown key "uses". Did you mean "use"?', '"use" is required.']],
    [lineWith('verify:\n  - echo note: x'), [expect.stringContaining('put it in quotes'), '"run" is required.']],
    [lineWith('env: { KEY: hunter2 }'), [expect.not.stringContaining('hunter2')]],
  ])('%j', (text, messages) => {
    expect(read(text)).toMatchObject({ config: undefined, problems: messages.map((message) => ({ message })) });
  });
});

describe('line.yaml', () => {
  test('has defaults, also for lists and maps left empty', () => {
    const defaults = {
      ...{
        repo: '..',
        autonomy: 'supervised',
        deliver: 'manual',
        sandbox: { network: true, writable: [] },
        budget: { usd: 5, attempts: 5 },
      },
      ...{ env: [], copy: [], known_failures: [], verify: [{ run: 'npm test' }], agents: { me: { env: [] } } },
    };
    expect(read(lineWith('')).config).toMatchObject(defaults);
    expect(read(lineWith(`env:\ncopy:\nbudget:\n${agent('{ use: inbox, env: }')}`)).config).toMatchObject(defaults);
  });

  test.each([
    ['base: 1.10', { base: '1.10' }],
    ['known_failures: [007, "a: b"]', { known_failures: ['007', 'a: b'] }],
    ['budget: { usd: 2.50, attempts: "3" }', { budget: { usd: 2.5, attempts: 3 } }],
    [
      'verify: [true, { run: "! grep x" }, test ! -e x]',
      { verify: [{ run: 'true' }, { run: '! grep x' }, { run: 'test ! -e x' }] },
    ],
    ['setup: |\n  ! a\n  b # c', { setup: '! a\nb # c' }],
    ['verify:\n  - run:\u00a0make', { verify: [{ run: 'make' }] }],
    ['budget: { tokens: 200_000, time: 1h30m }', { budget: { tokens: 200_000, time: 5_400_000 } }],
    ['copy: ./config/local/', { copy: ['config/local'] }],
    [agent('{ use: claude-code, model: 4.10, env: KEY }'), { agents: { me: { model: '4.10', env: ['KEY'] } } }],
  ])('reads %j as it was meant', (text, expected) => {
    expect(read(lineWith(text)).config).toMatchObject(expected);
  });

  test.each(readdirSync(join(ROOT, 'assembly-lines')))('of assembly-lines/%s has no problems', (name) => {
    expect(configIn(readSources(join(ROOT, 'assembly-lines', name)).files).problems).toEqual([]);
  });
});

describe('a new bundle changes only the parts that a pass can rest on', () => {
  const bundle = (text, more = {}) => new Bundle({ files: { ...FILES, ...more, 'line.yaml': lineWith(text) } }, 'land');
  const land = (from, to) => ({ 'workflows/land.yaml': FILES['workflows/land.yaml'].replace(from, to) });

  test.each([
    ['budget: { usd: 9 }', {}, ['line.yaml']],
    ['verify: [make]', {}, ['line.yaml', 'line:verification']],
    [agent('{ use: inbox, model: other }'), {}, ['line.yaml', 'agent:forge']],
    ['', { 'gates/ok.sh': 'true' }, ['gates/ok.sh']],
    ['', land('run: merge', 'run: merge\n    max: 2'), ['workflows/land.yaml']],
    ['', land('run: merge', 'run: merge\n    with: { a: b }'), ['workflows/land.yaml', 'step:land/merge']],
  ])('%j %#', (text, more, changed) => {
    const pinned = Bundle.fromText(bundle('').toText(), 'land');
    expect(bundle(text, more).changedSince(pinned).sort()).toEqual(changed.sort());
  });
});
