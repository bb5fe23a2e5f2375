lens: hawk
difficulty: hard
task: |
  - [ ] T1 Keep several backups instead of one
    - accept: `backUp(file, keep)` keeps the last `keep` copies, from FILE.1 (newest) to FILE.keep (oldest)
    - accept: `keep` is a whole number from 1, and 5 by default; the copy that falls off the end is discarded
before:
  src/backup.mjs: |
    import { copyFileSync } from 'node:fs';

    export function backUp(file) {
      copyFileSync(file, `${file}.1`);
    }
after:
  src/backup.mjs: |
    import { copyFileSync, existsSync, renameSync } from 'node:fs';

    export function backUp(file, keep = 5) {
      // Copy first, so that a failure leaves the older backups as they were.
      const fresh = `${file}.${process.pid}.tmp`;
      copyFileSync(file, fresh);
      for (let age = keep - 1; age >= 1; age--) {
        if (existsSync(`${file}.${age}`)) renameSync(`${file}.${age}`, `${file}.${age + 1}`);
      }
      renameSync(fresh, `${file}.1`);
    }
  test/backup.test.mjs: |
    import assert from 'node:assert/strict';
    import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
    import { tmpdir } from 'node:os';
    import test from 'node:test';
    import { backUp } from '../src/backup.mjs';

    test('keeps the newest copies', (t) => {
      const folder = mkdtempSync(`${tmpdir()}/backup-`);
      t.after(() => rmSync(folder, { recursive: true }));
      for (const text of ['a', 'b', 'c']) {
        writeFileSync(`${folder}/db`, text);
        backUp(`${folder}/db`, 2);
      }
      assert.deepEqual(readdirSync(folder).sort(), ['db', 'db.1', 'db.2']);
      assert.deepEqual([1, 2].map((age) => readFileSync(`${folder}/db.${age}`, 'utf8')), ['c', 'b']);
    });
bug:
  what: Backups are shifted newest first, so with `keep` above 2 each overwrites the next and only two survive.
  edits:
    - { file: src/backup.mjs, clean: age = keep - 1; age >= 1; age--, buggy: age = 1; age <= keep - 1; age++ }
  proof: |
    import { existsSync, writeFileSync } from 'node:fs';
    import { backUp } from './src/backup.mjs';
    for (const text of ['a', 'b', 'c']) {
      writeFileSync('db', text);
      backUp('db', 3);
    }
    assert.ok([1, 2, 3].every((age) => existsSync(`db.${age}`)));
