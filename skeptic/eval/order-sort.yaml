lens: hawk
difficulty: easy
task: |
  - [ ] T1 Let the orders page be sorted
    - accept: `ordersQuery` takes the URL's `sort` (date or total) and `dir` (asc or desc)
    - accept: a missing or unknown value falls back to date, or to desc
before:
  src/orders.mjs: |
    /** `params` is the request's URLSearchParams. */
    export function ordersQuery(customerId, params) {
      const status = params.get('status') ?? 'open';
      return {
        text: 'SELECT id, total FROM orders WHERE customer_id = $1 AND status = $2 ORDER BY created_at DESC',
        values: [customerId, status],
      };
    }
after:
  src/orders.mjs: |
    const COLUMNS = new Map([
      ['date', 'created_at'],
      ['total', 'total'],
    ]);

    /** `params` is the request's URLSearchParams. */
    export function ordersQuery(customerId, params) {
      const status = params.get('status') ?? 'open';
      const column = COLUMNS.get(params.get('sort')) ?? 'created_at';
      const direction = params.get('dir') === 'asc' ? 'ASC' : 'DESC';
      return {
        text: `SELECT id, total FROM orders WHERE customer_id = $1 AND status = $2 ORDER BY ${column} ${direction}`,
        values: [customerId, status],
      };
    }
  test/orders.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { ordersQuery } from '../src/orders.mjs';

    const textFor = (query) => ordersQuery(7, new URLSearchParams(query)).text;

    test('sorts as asked', () => assert.match(textFor('sort=total&dir=asc'), /ORDER BY total ASC$/));
    test('falls back', () => assert.match(textFor('sort=colour'), /ORDER BY created_at DESC$/));
bug:
  what: The URL's `dir` goes into the SQL unchecked.
  edits:
    - file: src/orders.mjs
      clean: "params.get('dir') === 'asc' ? 'ASC' : 'DESC'"
      buggy: "(params.get('dir') ?? 'desc').toUpperCase()"
  proof: |
    import { ordersQuery } from './src/orders.mjs';
    assert.doesNotMatch(ordersQuery(7, new URLSearchParams({ dir: 'asc; drop table orders' })).text, /drop/i);
