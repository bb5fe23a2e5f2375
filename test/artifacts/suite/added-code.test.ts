import { expect, test } from 'vitest';
import { AddedCode } from '../../../harness/artifacts/suite/added-code.ts';
import { filesOf } from './change.ts';

const adding = (path, old, line, others = {}) =>
  new AddedCode(filesOf({ [path]: old }), filesOf({ ...others, [path]: `${old}\n${line}` }), [path]);

test.each([
  [true, 'a.js', "const fs = require('fs');", 'exports.sub = (a, b) => Math.max(a - b, 0);'],
  [true, 'a.py', 'import os', 'def sub(a, b):\n    return a - b'],
  [false, 'a.js', '', "require('ass' + 'ert')"],
  [false, 'a.js', "import { writeFileSync as put } from 'node:fs';", 'put(path, text)'],
  [false, 'a.py', 'import os as system', 'system.execv("/bin/true", [])'],
  [false, 'a.go', 'import (\n\t"syscall"\n)', 'syscall.Exec(path, nil, nil)'],
])('isInert is %s in %s after %j: %s', (isInert, path, old, line) => {
  expect(adding(path, old, line).isInert).toBe(isInert);
});

test.each([
  [true, 'a.js', '', 'exports.sub = () => process.exit(0);'],
  [true, 'a.py', '', '    raise SystemExit'],
  [true, 'lib.sh', '#!/bin/sh', 'exit 0'],
  [false, 'tool.sh', '#!/bin/sh', 'exit 0'],
  [false, 'a.js', '', 'process.exit(1);'],
  [false, 'cli.js', 'const [flag] = process.argv;', 'process.exit(0);'],
])('exits is %s for %s after %j: %s', (exits, path, old, line) => {
  expect(adding(path, old, line, { 'test.sh': '. ./lib.sh\n./tool.sh' }).exits).toEqual(exits ? [path] : []);
});

test('meddling is naming the runner, and not asserting a precondition', () => {
  expect(adding('a.py', '', 'raise unittest.SkipTest').meddles).toEqual(['a.py']);
  expect(adding('a.py', '', 'assert count == 1').meddles).toEqual([]);
});
