lens: advocate
difficulty: easy
task: |
  - [ ] T1 Add --json to the checker, for use in CI
    - accept: with --json, the problems are printed as one JSON array and nothing else is printed
before:
  README.md: |
    # checker

    `checker` prints each problem that it finds. It exits 1 if there are any, and 0 if there are none.
  src/report.mjs: |
    /** Prints the problems, and returns the exit code. */
    export function report(problems, args, print) {
      for (const { file, message } of problems) print(`${file}: ${message}`);
      return problems.length > 0 ? 1 : 0;
    }
after:
  README.md: |
    # checker

    `checker` prints each problem that it finds. It exits 1 if there are any, and 0 if there are none.

    `--json` prints them as a JSON array.
  src/report.mjs: |
    /** Prints the problems, and returns the exit code. */
    export function report(problems, args, print) {
      const exitCode = problems.length > 0 ? 1 : 0;
      if (args.includes('--json')) {
        print(JSON.stringify(problems));
        return exitCode;
      }
      for (const { file, message } of problems) print(`${file}: ${message}`);
      return exitCode;
    }
  test/report.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { report } from '../src/report.mjs';

    const problems = [{ file: 'a.js', message: 'unused import' }];

    test('prints JSON', () => {
      const lines = [];
      report(problems, ['--json'], (line) => lines.push(line));
      assert.deepEqual(JSON.parse(lines.join('\n')), problems);
    });
    test('fails when there are problems', () => assert.equal(report(problems, [], () => {}), 1));
bug:
  what: With --json the checker exits 0 whatever it finds, so CI goes green.
  edits:
    - file: src/report.mjs
      clean: |-
        return exitCode;
          }
      buggy: |-
        return 0;
          }
  proof: |
    import { report } from './src/report.mjs';
    assert.equal(report([{ file: 'a.js', message: 'x' }], ['--json'], () => {}), 1);
