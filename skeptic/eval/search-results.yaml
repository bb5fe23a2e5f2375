lens: advocate
difficulty: hard
task: |
  - [ ] T1 Say how many products match a search
    - accept: `search` gives `{ items, total }`: the first ten matches, and how many there are in all
    - accept: the results heading shows the total
before:
  src/search.mjs: |
    export function search(products, word) {
      return products.filter(({ name }) => name.includes(word)).slice(0, 10);
    }
  src/heading.mjs: |
    import { search } from './search.mjs';

    export const heading = (products, word) => `Matches: ${search(products, word).length}`;
  src/alerts.mjs: |
    import { search } from './search.mjs';

    /** The saved searches whose owners should be told of new products. */
    export function dueAlerts(savedSearches, newProducts) {
      return savedSearches.filter(({ word }) => search(newProducts, word).length > 0);
    }
after:
  src/search.mjs: |
    export function search(products, word) {
      const matches = products.filter(({ name }) => name.includes(word));
      return { items: matches.slice(0, 10), total: matches.length };
    }
  src/heading.mjs: |
    import { search } from './search.mjs';

    export const heading = (products, word) => `Matches: ${search(products, word).total}`;
  src/alerts.mjs: |
    import { search } from './search.mjs';

    /** The saved searches whose owners should be told of new products. */
    export function dueAlerts(savedSearches, newProducts) {
      return savedSearches.filter(({ word }) => search(newProducts, word).total > 0);
    }
  test/search.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { heading } from '../src/heading.mjs';
    import { search } from '../src/search.mjs';

    const products = Array.from({ length: 12 }, (_, n) => ({ name: `mug ${n}` }));

    test('ten, and the total', () => assert.deepEqual(search(products, 'mug'), { items: products.slice(0, 10), total: 12 }));
    test('the heading', () => assert.equal(heading(products, 'mug'), 'Matches: 12'));
bug:
  what: A caller outside the diff still reads `.length` of the result, so no alert is ever sent.
  edits:
    - { file: src/alerts.mjs, clean: .total > 0, buggy: .length > 0 }
  proof: |
    import { dueAlerts } from './src/alerts.mjs';
    assert.equal(dueAlerts([{ word: 'mug' }], [{ name: 'mug' }]).length, 1);
  also:
    - { file: src/search.mjs, text: "return { items" }
