lens: advocate
difficulty: easy
task: |
  - [ ] T1 Let users set the request time-out
    - accept: `timeout` in the config file sets it, and it stays 30 seconds when left out
    - accept: a value that is not a number from 1 to 3600 is refused
    - accept: the README describes it
before:
  README.md: |
    # Configuration

    - `url`: the server's address.
  src/request.mjs: |
    export function requestOptions(config) {
      return { url: config.url, timeoutMs: 30_000 };
    }
after:
  README.md: |
    # Configuration

    - `url`: the server's address.
    - `timeout`: how many seconds to wait for an answer, from 1 to 3600. The default is 30.
  src/request.mjs: |
    export function requestOptions(config) {
      const { url, timeout } = config;
      if (timeout === undefined) return { url, timeoutMs: 30_000 };
      if (typeof timeout !== 'number' || !(timeout >= 1 && timeout <= 3600)) {
        throw new RangeError('"timeout" must be a number from 1 to 3600');
      }
      return { url, timeoutMs: Math.round(timeout * 1000) };
    }
  test/request.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { requestOptions } from '../src/request.mjs';

    test('has a default', () => assert.equal(requestOptions({}).timeoutMs, 30_000));
    test('takes a time-out', () => assert.equal(requestOptions({ timeout: 90 }).timeoutMs, 90_000));
    test('refuses a bad one', () => {
      for (const timeout of [0, 3601, NaN, '5']) assert.throws(() => requestOptions({ timeout }), RangeError);
    });
bug:
  what: The README says seconds, but the value is used as milliseconds.
  edits:
    - { file: src/request.mjs, clean: Math.round(timeout * 1000), buggy: Math.round(timeout) }
    - { file: test/request.test.mjs, clean: ", 90_000)", buggy: ", 90)" }
  proof: |
    import { requestOptions } from './src/request.mjs';
    assert.equal(requestOptions({ timeout: 30 }).timeoutMs, requestOptions({}).timeoutMs);
