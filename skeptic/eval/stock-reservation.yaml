lens: inspector
difficulty: hard
task: |
  - [ ] T1 Stop overselling
    - accept: `reserve(item, quantity)` throws, and changes nothing, when fewer than `quantity` units are unreserved
    - accept: the last unit can still be reserved
before:
  src/stock.mjs: |
    export const newItem = (onHand) => ({ onHand, reserved: 0 });

    export const summary = (item) => ({ ...item, available: item.onHand - item.reserved });

    export function reserve(item, quantity) {
      if (!Number.isInteger(quantity) || quantity < 1) throw new RangeError('Bad quantity');
      item.reserved += quantity;
    }
after:
  src/stock.mjs: |
    export const newItem = (onHand) => ({ onHand, reserved: 0 });

    export const summary = (item) => ({ ...item, available: item.onHand - item.reserved });

    export function reserve(item, quantity) {
      if (!Number.isInteger(quantity) || quantity < 1) throw new RangeError('Bad quantity');
      const { available } = summary(item);
      if (quantity > available) throw new Error(`Only ${available} left`);
      item.reserved += quantity;
    }
  test/stock.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { newItem, reserve } from '../src/stock.mjs';

    test('reserves the last unit', () => {
      const item = newItem(2);
      reserve(item, 2);
      assert.equal(item.reserved, 2);
    });

    test('refuses more than is left', () => {
      const item = newItem(3);
      reserve(item, 2);
      try {
        reserve(item, 2);
        assert.fail('it should have thrown');
      } catch (error) {
        assert.equal(error.message, 'Only 1 left');
        assert.equal(item.reserved, 2);
      }
    });
bug:
  what: An item has no `available`, so the check never fires; the test catches its own failed assertion.
  edits:
    - { file: src/stock.mjs, clean: "= summary(item);", buggy: "= item;" }
    - file: test/stock.test.mjs
      clean: |-
        assert.equal(error.message, 'Only 1 left');
            assert.equal(item.reserved, 2);
      buggy: |-
        assert.ok(error instanceof Error);
            assert.equal(item.onHand, 3);
  proof: |
    import { newItem, reserve } from './src/stock.mjs';
    assert.throws(() => reserve(newItem(1), 2));
