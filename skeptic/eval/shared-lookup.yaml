lens: monkey
difficulty: hard
task: |
  - [ ] T1 Share one request between lookups of the same key
    - accept: lookups made while a request for that key is under way wait for it, and do not send another
    - accept: results are still cached
before:
  src/lookup.mjs: |
    /** `fetchOne` is an async function that calls a remote service. There are a few dozen keys. */
    export function cachedLookup(fetchOne) {
      const cache = new Map();
      return async (key) => {
        if (!cache.has(key)) cache.set(key, await fetchOne(key));
        return cache.get(key);
      };
    }
after:
  src/lookup.mjs: |
    /** `fetchOne` is an async function that calls a remote service. There are a few dozen keys. */
    export function cachedLookup(fetchOne) {
      const cache = new Map();
      const pending = new Map();
      async function load(key) {
        const value = await fetchOne(key);
        cache.set(key, value);
        return value;
      }
      return async (key) => {
        if (cache.has(key)) return cache.get(key);
        if (!pending.has(key)) pending.set(key, load(key).finally(() => pending.delete(key)));
        return pending.get(key);
      };
    }
  test/lookup.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { cachedLookup } from '../src/lookup.mjs';

    test('one request serves every lookup', async () => {
      let requests = 0;
      const lookup = cachedLookup(async (key) => `${key} ${++requests}`);
      assert.deepEqual(await Promise.all([lookup('eur'), lookup('eur')]), ['eur 1', 'eur 1']);
      assert.equal(await lookup('eur'), 'eur 1');
    });
bug:
  what: A failed request stays pending, so one outage fails that key until a restart.
  edits:
    - file: src/lookup.mjs
      clean: cache.set(key, value);
      buggy: |-
        cache.set(key, value);
            pending.delete(key);
    - { file: src/lookup.mjs, clean: load(key).finally(() => pending.delete(key))), buggy: load(key)) }
  proof: |
    import { cachedLookup } from './src/lookup.mjs';
    let requests = 0;
    const lookup = cachedLookup(async () => (++requests === 1 ? Promise.reject(new Error('down')) : 'up'));
    await assert.rejects(lookup('eur'));
    assert.equal(await lookup('eur').catch(() => 'down'), 'up');
