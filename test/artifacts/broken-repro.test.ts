import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, expect, test } from 'vitest';
import { amongPaths, REPRO_NAME, whyBroken } from '../../harness/artifacts/broken-repro.ts';

const cwd = realpathSync(mkdtempSync(join(tmpdir(), 'dark-factory repró-')));
afterAll(() => rmSync(cwd, { recursive: true }));
const FILES = {
  'lib.cjs':
    'exports.parse = (text) => JSON.parse(text);\nexports.typo = () => nowhere;\nexports.read = (p) => require("fs").readFileSync(p);\n',
  'lib.mjs': 'export const half = (n) => n / 3;\n',
  'garbled.cjs': 'function (\n',
  'needy.cjs': 'require("./gone.cjs");\n',
  'lib.py': 'def typo():\n    return nowhere\n',
  'garbled.mjs': 'function (\n',
  'garbled.py': 'def (\n',
  'script.sh': 'no-such-helper || exit 1\n',
  'typo.sh': 'ehco hello\n',
  'object.cjs': 'exports.list = () => ({});\n',
  'package.json': '{}',
};
for (const [name, text] of Object.entries(FILES)) writeFileSync(join(cwd, name), text);

async function verdictOn(repro) {
  const options = { cwd, reject: false, all: true, stdin: 'ignore', env: { LC_ALL: 'C', FORCE_COLOR: '0' } };
  const { exitCode, all } = await execa('bash', ['--norc', '-c', repro, REPRO_NAME], options);
  return whyBroken({ repro, exitCode, output: all, isInTree: amongPaths(Object.keys(FILES), cwd) })
    ? 'broken'
    : exitCode === 0
      ? 'passes'
      : 'fails';
}

test.concurrent.each([
  'if then fi',
  'echo "unclosed',
  'Call half with 4 and see that it is wrong',
  'no-such-command | grep -q 2',
  '! no-such-command',
  './missing.sh',
  './lib.mjs',
  'sh missing.sh',
  'bash missing.sh',
  'cd nowhere && false',
  'grep -q half src/missing.js',
  'node missing.mjs',
  'node --test missing.test.mjs',
  'node --no-such-flag',
  `node -e 'if ('`,
  `node -e 'assert2(half(4))'`,
  `node -e 'require("./missing.cjs")'`,
  `node -e 'import("./missing.mjs")'`,
  `node -e 'require("./lib.cjs").invented()'`,
  `node -e 'import("./lib.mjs").then(({ invented }) => invented())'`,
  `node --input-type=module -e 'import { invented } from "./lib.mjs"'`,
  `node --input-type=module -e 'import left from "no-such-package"'`,
  `node --input-type=module -e 'require("./lib.cjs")'`,
  `node <<'END'\nconst = 1\nEND`,
  `echo 'if (' >own.mjs; node own.mjs`,
  `echo 'invented()' >own.cjs; node own.cjs`,
  `echo 'import "./nowhere.mjs"' >importer.mjs; node importer.mjs`,
  `node -e 'require("fs").readFileSync("fixture.json")'`,
  `echo 'sys.exit(0)' >own.py; python3 own.py`,
  `echo 'if true; then' >own.sh; bash own.sh`,
  `sh -c 'no-such-command | grep -q 3'`,
  'test that an expired token is rejected',
  `sed -n 's/a/b' lib.py`,
  '! node missing.mjs',
  'python3 -m unittest no_such_tests',
  'python3 -m unittest lib',
  `python3 -c 'import lib; lib.typo(1)'`,
  '# Run the app and delete a user',
  'echo "It is wrong"',
  `node -e 'console.assert(false)'`,
  'find v1.0.0-rc1 in tags',
  'grep -q half .',
  'node missing.mjs >/dev/null 2>&1',
  `mkdir own; echo 'if (' >own/lib.cjs; node own/lib.cjs`,
  'npm run invented',
  'python3 missing.py',
  'python3 -m no_such_runner',
  `python3 -c 'if x'`,
  `python3 -c 'print(undefined_name)'`,
  `python3 -c 'from lib import invented'`,
  `python3 -c 'import lib; lib.invented()'`,
])('is broken: %s', async (repro) => expect(await verdictOn(repro)).toBe('broken'));

test.concurrent.each([
  'test -f missing',
  'grep -q absent lib.mjs',
  'bash script.sh',
  'sh typo.sh',
  'node garbled.mjs',
  'node garbled.cjs 2>/dev/null',
  'true && grep -q total never-written.csv',
  `node -e 'require("./object.cjs").list().map(String)'`,
  `echo "Could not find 'key'"; false`,
  `node -e 'import("./lib.mjs").then(({ half }) => assert.equal(half(4), 2))'`,
  `node -e 'throw new Error("It is wrong")'`,
  `node -e 'require("./lib.cjs").parse("{")'`,
  `node -e 'JSON.parse("{")'`,
  `node -e 'require("./lib.cjs").typo()'`,
  `node -e 'require("./lib.cjs").read("missing")'`,
  `node -e 'require("./garbled.cjs")'`,
  `node -e 'require("./needy.cjs")'`,
  `python3 -c 'assert 1 == 2'`,
  `python3 -c 'import lib; lib.typo()'`,
  `python3 -c 'import garbled'`,
])('fails: %s', async (repro) => expect(await verdictOn(repro)).toBe('fails'));

test('a file whose removal was the fix does not break the repro that read it', async () => {
  expect(await verdictOn('! grep -q KEY secrets.env')).toBe('passes');
});

test.each([
  ['# m [m.test]\n./own_test.go:2:19: "fmt" imported and not used\nFAIL\tm [build failed]', 1, 'it does not compile'],
  ['# m [m.test]\n./m.go:2:19: undefined: x\nFAIL\tm [build failed]', 1, undefined],
  ['error[E0425]: cannot find function `f`\n --> tests/own.rs:1:30', 101, 'it does not compile'],
  ['ok  \tm\t0.002s [no tests to run]', 0, 'it runs no test'],
  ['ok  \tm\t0.002s [no tests to run]\nok  \tm/auth\t0.004s', 0, undefined],
  ['running 0 tests\n\nrunning 1 test\ntest a ... ok', 0, undefined],
  ['3 deselected in 0.01s', 5, 'it runs no test'],
  ['  0 passing (2ms)\n  1 failing', 1, undefined],
])("reads other toolchains' output: %j", (output, exitCode, cause) => {
  expect(whyBroken({ repro: 'make', exitCode, output, isInTree: amongPaths(['pkg/m.go'], cwd) })).toBe(cause);
});
