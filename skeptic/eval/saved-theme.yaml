lens: advocate
difficulty: medium
task: |
  - [ ] T1 Replace the dark mode switch with a theme
    - accept: preferences have `theme` (light, dark or system) in place of `darkMode`
    - accept: a new user gets system, and existing users keep the look that they have
before:
  src/preferences.mjs: |
    const DEFAULTS = { darkMode: false, fontSize: 14 };

    export const save = (preferences) => JSON.stringify(preferences);

    /** `stored` is what `save` last gave, or null for a new user. Everyone's are saved at sign-up. */
    export function load(stored) {
      return { ...DEFAULTS, ...JSON.parse(stored) };
    }
after:
  src/preferences.mjs: |
    const DEFAULTS = { theme: 'system', fontSize: 14 };

    export const save = (preferences) => JSON.stringify(preferences);

    /** `stored` is what `save` last gave, or null for a new user. Everyone's are saved at sign-up. */
    export function load(stored) {
      const { darkMode, ...saved } = JSON.parse(stored) ?? {};
      if (darkMode !== undefined) saved.theme ??= darkMode ? 'dark' : 'light';
      return { ...DEFAULTS, ...saved };
    }
  test/preferences.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { load, save } from '../src/preferences.mjs';

    test('a new user follows the system', () => assert.equal(load(null).theme, 'system'));
    test('a theme is kept', () => assert.equal(load(save({ theme: 'light' })).theme, 'light'));
    test('the old switch is carried over', () => {
      assert.deepEqual(load('{"darkMode":true,"fontSize":16}'), { theme: 'dark', fontSize: 16 });
    });
bug:
  what: Users who had dark mode off are moved to the system's theme instead of light.
  edits:
    - file: src/preferences.mjs
      clean: "if (darkMode !== undefined) saved.theme ??= darkMode ? 'dark' : 'light';"
      buggy: "if (darkMode) saved.theme ??= 'dark';"
  proof: |
    import { load } from './src/preferences.mjs';
    assert.equal(load('{"darkMode":false,"fontSize":14}').theme, 'light');
