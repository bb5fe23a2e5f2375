lens: monkey
difficulty: easy
task: |
  - [ ] T1 Let a product have its own tax rate
    - accept: a product's `taxPercent`, a whole number from 0 to 100, replaces the standard rate
    - accept: where it is null or missing, the standard rate applies
before:
  src/tax.mjs: |
    const STANDARD_PERCENT = 20;

    export function grossCents(product) {
      return product.cents + Math.round((product.cents * STANDARD_PERCENT) / 100);
    }
after:
  src/tax.mjs: |
    const STANDARD_PERCENT = 20;

    export function grossCents(product) {
      const percent = product.taxPercent == null ? STANDARD_PERCENT : product.taxPercent;
      return product.cents + Math.round((product.cents * percent) / 100);
    }
  test/tax.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { grossCents } from '../src/tax.mjs';

    test('its own rate', () => assert.equal(grossCents({ cents: 1000, taxPercent: 5 }), 1050));
    test('the standard rate', () => {
      for (const taxPercent of [null, undefined]) assert.equal(grossCents({ cents: 1000, taxPercent }), 1200);
    });
bug:
  what: A rate of 0 is taken for a missing one, so tax-free products are charged 20%.
  edits:
    - file: src/tax.mjs
      clean: "product.taxPercent == null ? STANDARD_PERCENT : product.taxPercent"
      buggy: "product.taxPercent ? product.taxPercent : STANDARD_PERCENT"
  proof: |
    import { grossCents } from './src/tax.mjs';
    assert.equal(grossCents({ cents: 1000, taxPercent: 0 }), 1000);
