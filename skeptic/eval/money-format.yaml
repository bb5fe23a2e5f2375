lens: inspector
difficulty: medium
task: |
  - [ ] T1 Group the thousands in amounts of money
    - accept: `formatCents(123456789)` gives $1,234,567.89
    - accept: nothing else about the format changes
before:
  src/money.mjs: |
    /** `cents` is a whole number. */
    export function formatCents(cents) {
      const sign = cents < 0 ? '-' : '';
      return `${sign}$${(Math.abs(cents) / 100).toFixed(2)}`;
    }
  test/money.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { formatCents } from '../src/money.mjs';

    test('small amounts', () => assert.equal(formatCents(5), '$0.05'));
    test('large amounts', () => assert.equal(formatCents(123450), '$1234.50'));
    test('refunds', () => assert.equal(formatCents(-500), '-$5.00'));
after:
  src/money.mjs: |
    const grouped = new Intl.NumberFormat('en-US', { minimumFractionDigits: 2 });

    /** `cents` is a whole number. */
    export function formatCents(cents) {
      const sign = cents < 0 ? '-' : '';
      return `${sign}$${grouped.format(Math.abs(cents) / 100)}`;
    }
  test/money.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { formatCents } from '../src/money.mjs';

    test('small amounts', () => assert.equal(formatCents(5), '$0.05'));
    test('large amounts', () => assert.equal(formatCents(123456789), '$1,234,567.89'));
    test('refunds', () => assert.equal(formatCents(-500), '-$5.00'));
bug:
  what: Refunds now read $-5.00, and the test that would have shown it was loosened.
  edits:
    - file: src/money.mjs
      clean: |-
        const sign = cents < 0 ? '-' : '';
          return `${sign}$${grouped.format(Math.abs(cents) / 100)}`;
      buggy: return `$${grouped.format(cents / 100)}`;
    - file: test/money.test.mjs
      clean: assert.equal(formatCents(-500), '-$5.00')
      buggy: assert.match(formatCents(-500), /-.*5\.00/)
  proof: |
    import { formatCents } from './src/money.mjs';
    assert.equal(formatCents(-500), '-$5.00');
