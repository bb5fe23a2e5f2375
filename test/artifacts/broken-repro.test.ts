import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, expect, test } from 'vitest';
import { REPRO_NAME, whyBroken } from '../../harness/artifacts/broken-repro.ts';

const cwd = mkdtempSync(join(tmpdir(), 'dark-factory-repro-'));
afterAll(() => rmSync(cwd, { recursive: true }));
const FILES = {
  'lib.cjs':
    'exports.parse = (text) => JSON.parse(text);\nexports.typo = () => nowhere;\nexports.read = (p) => require("fs").readFileSync(p);\n',
  'lib.mjs': 'export const half = (n) => n / 3;\n',
  'garbled.cjs': 'function (\n',
  'needy.cjs': 'require("./gone.cjs");\n',
  'lib.py': 'def typo():\n    return nowhere\n',
  'garbled.py': 'def (\n',
  'script.sh': 'no-such-helper || exit 1\n',
  'package.json': '{}',
};
for (const [name, text] of Object.entries(FILES)) writeFileSync(join(cwd, name), text);

async function verdictOn(repro) {
  const options = { cwd, reject: false, all: true, stdin: 'ignore', env: { LC_ALL: 'C', FORCE_COLOR: '0' } };
  const { exitCode, all } = await execa('bash', ['--norc', '-c', repro, REPRO_NAME], options);
  return whyBroken(repro, exitCode, all) ? 'broken' : exitCode === 0 ? 'passes' : 'fails';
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

test('one that expects an error, and prints it, passes', async () => {
  expect(await verdictOn('node missing.mjs; test $? -eq 1')).toBe('passes');
});
