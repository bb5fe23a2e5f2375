lens: inspector
difficulty: easy
task: |
  - [ ] T1 Validate new usernames
    - accept: `usernameProblem(name, taken)` gives "length" unless the name has 3 to 20 characters
    - accept: otherwise "characters" unless it is all ASCII letters, digits and underscores
    - accept: otherwise "taken" if it is in the list `taken`, whatever the case of either; otherwise null
before:
  src/username.mjs: |
    export function usernameProblem(name) {
      return name === '' ? 'length' : null;
    }
after:
  src/username.mjs: |
    export function usernameProblem(name, taken = []) {
      const { length } = [...name];
      if (length < 3 || length > 20) return 'length';
      if (!/^\w+$/.test(name)) return 'characters';
      if (taken.some((other) => other.toLowerCase() === name.toLowerCase())) return 'taken';
      return null;
    }
  test/username.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { usernameProblem } from '../src/username.mjs';

    test('length', () => {
      const problems = [2, 3, 20, 21].map((length) => usernameProblem('a'.repeat(length)));
      assert.deepEqual(problems, ['length', null, null, 'length']);
    });
    test('characters', () => assert.equal(usernameProblem('ann lee'), 'characters'));
    test('taken', () => assert.equal(usernameProblem('Ann', ['bob', 'aNN']), 'taken'));
bug:
  what: Taken names are compared with their case, against the third criterion.
  edits:
    - file: src/username.mjs
      clean: taken.some((other) => other.toLowerCase() === name.toLowerCase())
      buggy: taken.some((other) => other === name)
    - { file: test/username.test.mjs, clean: "'aNN']", buggy: "'Ann']" }
  proof: |
    import { usernameProblem } from './src/username.mjs';
    assert.equal(usernameProblem('Ann', ['ann']), 'taken');
