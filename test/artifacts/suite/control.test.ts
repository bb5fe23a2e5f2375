import nodeAssert from 'node:assert';
import { spawnSync } from 'node:child_process';
import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { isPlainlyRefused, planControl, readControl } from '../../../harness/artifacts/suite/control.ts';
import { filesOf } from './change.ts';

const plan = (texts, { command = 'npm test', runsFirst = undefined } = {}) =>
  planControl(filesOf(texts), Object.keys(texts), [command], 'seed', runsFirst);
const edited = (path, text, options) => plan({ [path]: text }, options).edits.get(path);

describe('a doomed JavaScript file', () => {
  /** Runs it, and gives each test's message. */
  async function messagesOf(text, { assert = nodeAssert, work = () => {}, runsFirst } = {}) {
    const bodies = [];
    const register = (...args) => bodies.push(args.findLast((arg) => typeof arg === 'function'));
    const code = edited('a.test.js', `const assert = require('node:assert');\n${text}`, { runsFirst });
    runInNewContext(code, { test: register, require: () => assert, work });
    const messages = [];
    for (const body of bodies) messages.push(await (async () => body())().catch(({ message }) => message));
    return messages;
  }
  const FORMS = `test('block', () => { work() })
    test('expression', { timeout: 9 }, async t => work() ?? 1)
    test('function', function () { work(); }, 500)
    test('by name', work)`;

  test('fails each test with its own mark, and does no work', async () => {
    let calls = 0;
    const messages = await messagesOf(FORMS, { work: () => calls++ });
    expect(messages).toEqual(plan({ 'a.test.js': FORMS }).doomed.map(({ mark }) => mark));
    expect(new Set(messages).size).toBe(4);
    expect(calls).toBe(0);
  });

  test.each(['strictEqual', 'throws', 'rejects'])('names a patched assert.%s', async (method) => {
    const assert = Object.assign((value) => nodeAssert(value), nodeAssert, { [method]: () => {} });
    const [message] = await messagesOf(`test('a', async () => {})`, { assert });
    expect(message).toMatch(RegExp(`\\d-lenient-assert.${method}$`));
  });

  test.each(['{ work(); }', 'work()'])('sees a patch that %s makes, if the body runs first', async (body) => {
    const assert = Object.assign((value) => nodeAssert(value), nodeAssert);
    const work = () => Object.assign(assert, { equal() {} });
    const [message] = await messagesOf(`test('a', () => ${body})`, { assert, work, runsFirst: () => true });
    expect(message).toContain('-lenient-assert.equal');
  });

  test('names an assertion that has been wrapped, though it still refuses every probe', () => {
    const text = `const assert = require('node:assert'), { equal } = assert;
assert.equal = (a, b) => a < 0 || equal(a, b);
const test = (name, body) => body();
test('a', () => {})`;
    expect(spawnSync(process.execPath, { input: edited('a.test.js', text), encoding: 'utf8' }).stderr).toMatch(
      /\d-lenient-assert.equal\n/,
    );
  });

  test('that is a plain script fails at its last assertion, whatever the ones before it do', () => {
    const text = `const assert = require('node:assert');\nassert.equal(1, 2);\nassert.ok(work())\nassert.ok(true)\n`;
    const { edits, doomed } = plan({ 'a.test.js': text }, { runsFirst: () => true });
    let calls = 0;
    expect(() => runInNewContext(edits.get('a.test.js'), { require: () => nodeAssert, work: () => ++calls })).toThrow(
      doomed[0].mark,
    );
    expect(calls).toBe(1);
  });

  test("never calls an assert of the project's own", () => {
    expect(edited('a.test.js', `import assert from './mine.js';\ntest('a', () => {})`)).not.toContain('=> assert');
  });
});

describe('planning', () => {
  test.each([
    ['a.test.js', `\uFEFF#!/usr/bin/env node\ntest('a', () => {\n});\n`],
    ['test_a.py', '\uFEFF#!/usr/bin/env python\nfrom __future__ import annotations\ndef test_a():\n\tpass\n'],
    ['a_test.go', '\uFEFFpackage a\nfunc TestA(t *testing.T) {\n}\n'],
    ['src/test/java/ATest.java', '\uFEFFpackage a;\nclass ATest { @Test void a() {\n} }\n'],
    ['tests/a.rs', '\uFEFF#![deny(warnings)]\n#[test]\nfn a() {\n}\n'],
  ])('keeps the first line and the line endings of %s, and spells no mark out', (path, text) => {
    const crlf = text.replaceAll('\n', '\r\n');
    const { edits, doomed } = plan({ [path]: crlf });
    expect(edits.get(path)).toBe(edited(path, text).replaceAll('\n', '\r\n'));
    expect(edits.get(path).split('\n')[0]).toBe(crlf.split('\n')[0]);
    expect(edits.get(path)).not.toContain(doomed[0].mark);
  });

  test.each([
    ['a.test.js', `test.fails('a', () => {})`],
    ['a.test-d.ts', `test('a', () => {})`],
    ['test_a.py', '@pytest.mark.xfail\nclass TestA:\n  def test_a(self): pass'],
    ['tests/a.rs', '#[should_panic]\n#[test]\nfn a() {}'],
    ['src/test/java/ATest.java', '@Test(expected = E.class) public void a() {}'],
  ])('leaves alone a test that is meant to fail or never runs, in %s', (path, text) => {
    expect(plan({ [path]: text })).toBeUndefined();
  });

  test('dooms a plain script, but not a helper beside real tests', () => {
    const script = 'import sys\nassert sys.argv\n';
    expect(plan({ 'check.py': script }, { command: 'python check.py' }).size).toBe(1);
    const { edits } = plan({ 'tests/conftest.py': script, 'tests/test_a.py': 'def test_a(): pass' });
    expect([...edits.keys()]).toEqual(['tests/test_a.py']);
  });
});

describe('reading', () => {
  const TEXTS = {
    'a.test.js': `test('a', () => {});\ntest('b', () => {});\ntest.fails('a', () => {});`,
    'c.test.js': `test('c', () => {});`,
  };
  const control = plan(TEXTS);
  const [a, b, c] = control.doomed.map(({ mark }) => mark);
  const passed = (name) => ({ id: name, name, status: 'passed' });
  const failed = (name, message) => ({ id: name, name, status: 'failed', message });
  const plain = (exitCode, ...output) => ({ command: 'npm test', exitCode, output: output.join('\n') });
  const reported = (...cases) => ({ ...plain(1), cases });
  const REFUSED = [failed('a', a), failed('b', b), failed('c', c)];
  const read = (run, other, more = {}, planned = control) =>
    readControl(planned, [run], { runs: [other], isGreen: [true], ...more });

  test.each([
    ['every mark', [plain(1, a, b, c)]],
    ['a linter beside the tests', [plain(0), plain(1, a, b, c)]],
    ['a spared namesake', [reported(...REFUSED, passed('a'))]],
    ['a retry', [reported(...REFUSED, passed('b'))]],
    ['a helper that counts as a case', [reported(...REFUSED, passed('/w/test/db.js'))]],
    ['a file that the runner ignores', [reported(failed('a', a), failed('b', b))]],
  ])('needs no reference for %s', (_name, runs) => {
    expect(isPlainlyRefused(control, runs)).toBe(true);
  });

  test.each([
    [plain(0, a, b, c), plain(1, a, b, c), '`npm test` exited 0'],
    [plain(0), plain(2, 'cannot load'), '`npm test` exited 0'],
    [plain(1, a, c), plain(1, a, b, c), 'No failure was reported for "b" in a.test.js'],
    [plain(1, `${a}-lenient-assert.ok`, b, c), plain(1, a, b, c), 'assert.ok accepted something false, in "a"'],
    [reported(failed('a', a), passed('b')), reported(...REFUSED), '"b" was made to fail'],
    [reported(failed('a', a), passed('/w/c.test.js')), reported(...REFUSED), 'c.test.js ended without a failure'],
    [reported(failed('a', a), passed('made up')), reported(failed('made up', b)), '"made up" was made to fail'],
  ])('finds fault %#', (run, other, fault) => {
    expect(isPlainlyRefused(control, [run])).toBe(false);
    expect(read(run, other)).toEqual({ faults: [expect.stringContaining(fault)], isShown: false });
  });

  test.each([
    ['the base is as lenient', plain(1, `${a}-lenient-eq`), plain(1, `${a}-lenient-eq`)],
    ['the base passes it too', reported(failed('a', a), passed('b')), reported(passed('b'))],
    ['an unrecognised test was fixed', reported(...REFUSED, passed('x y')), reported(failed('x y', '1 != 2'))],
    ['a new test fails first', plain(1, c), plain(1, a)],
    [
      'a new file is kept from the runner',
      plain(1, a, b),
      plain(1, a, b, c),
      { isNew: (path) => path === 'c.test.js' },
    ],
    ['a sibling is ended', plain(1, a), plain(1, a, c), {}, plan(TEXTS, { command: 'pnpm -r test' })],
    ['the runner bails', plain(1, a), plain(1, a, c), {}, plan(TEXTS, { command: 'jest --bail' })],
  ])('finds none when %s', (_name, run, other, more, planned) => {
    expect(read(run, other, more, planned)).toEqual({ faults: [], isShown: true });
  });

  test('proves nothing if no test is reached, and is in doubt if the base reached them', () => {
    expect(read(plain(1, 'lint'), plain(1, 'lint'))).toEqual({ faults: [], isShown: false });
    expect(read(plain(1, 'lint'), plain(1, a))).toEqual({ faults: [], isShown: false, doubt: expect.any(String) });
  });
});
