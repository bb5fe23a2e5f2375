lens: inspector
difficulty: medium
task: |
  - [ ] T1 Read settings from the environment
    - accept: APP_HOST and APP_LOG set `host` and `log`; an empty variable counts as unset
    - accept: a flag beats the environment, which beats the file, which beats the default
before:
  src/settings.mjs: |
    const DEFAULTS = { host: 'localhost', log: 'info' };

    /** `file` and `flags` hold only the keys that the user gave. */
    export function settingsFrom({ file = {}, flags = {} }) {
      return { ...DEFAULTS, ...file, ...flags };
    }
after:
  src/settings.mjs: |
    const DEFAULTS = { host: 'localhost', log: 'info' };
    const VARIABLES = { host: 'APP_HOST', log: 'APP_LOG' };

    function fromEnvironment(env) {
      const pairs = Object.entries(VARIABLES).map(([key, variable]) => [key, env[variable]]);
      return Object.fromEntries(pairs.filter(([, value]) => value));
    }

    /** `file` and `flags` hold only the keys that the user gave. */
    export function settingsFrom({ file = {}, flags = {}, env = process.env }) {
      return { ...DEFAULTS, ...file, ...fromEnvironment(env), ...flags };
    }
  test/settings.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { settingsFrom } from '../src/settings.mjs';

    test('the environment beats the file, unless it is empty', () => {
      const settings = settingsFrom({ file: { host: 'a', log: 'warn' }, env: { APP_HOST: 'b', APP_LOG: '' } });
      assert.deepEqual(settings, { host: 'b', log: 'warn' });
    });

    test('a flag beats the environment', () => {
      assert.equal(settingsFrom({ flags: { log: 'debug' }, env: { APP_LOG: 'warn' } }).log, 'debug');
    });
bug:
  what: The environment beats flags, and the test of that criterion sets a different variable.
  edits:
    - file: src/settings.mjs
      clean: ...fromEnvironment(env), ...flags
      buggy: ...flags, ...fromEnvironment(env)
    - { file: test/settings.test.mjs, clean: "APP_LOG: 'warn'", buggy: "APP_HOST: 'c'" }
  proof: |
    import { settingsFrom } from './src/settings.mjs';
    assert.equal(settingsFrom({ flags: { log: 'debug' }, env: { APP_LOG: 'warn' } }).log, 'debug');
