import assert from 'node:assert/strict';
import { test } from 'node:test';
import { add } from '../src/cart.mjs';

test('an item is added once by default', () => {
  assert.deepEqual(add([], 'tea', 350), [{ name: 'tea', cents: 350, quantity: 1 }]);
});
