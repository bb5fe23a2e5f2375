lens: monkey
difficulty: easy
task: |
  - [ ] T1 Tell the list view how many pages there are
    - accept: `paginate` also gives `pages` and `hasNext`
    - accept: an empty list has one page; no other list has an empty page
before:
  src/paginate.mjs: |
    /** `page` and `size` are whole numbers from 1. */
    export function paginate(items, page, size) {
      const start = (page - 1) * size;
      return { items: items.slice(start, start + size) };
    }
after:
  src/paginate.mjs: |
    /** `page` and `size` are whole numbers from 1. */
    export function paginate(items, page, size) {
      const start = (page - 1) * size;
      const pages = Math.ceil(items.length / size) || 1;
      return { items: items.slice(start, start + size), pages, hasNext: page < pages };
    }
  test/paginate.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { paginate } from '../src/paginate.mjs';

    test('the first page', () => assert.deepEqual(paginate([1, 2, 3], 1, 2), { items: [1, 2], pages: 2, hasNext: true }));
    test('the last page', () => assert.deepEqual(paginate([1, 2, 3], 2, 2), { items: [3], pages: 2, hasNext: false }));
    test('an empty list', () => assert.deepEqual(paginate([], 1, 2), { items: [], pages: 1, hasNext: false }));
bug:
  what: A list that exactly fills its pages gets an empty extra one.
  edits:
    - { file: src/paginate.mjs, clean: Math.ceil(items.length / size) || 1, buggy: Math.floor(items.length / size) + 1 }
  proof: |
    import { paginate } from './src/paginate.mjs';
    assert.equal(paginate([1, 2, 3, 4], 2, 2).hasNext, false);
