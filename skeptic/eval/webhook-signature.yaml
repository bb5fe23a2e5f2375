lens: hawk
difficulty: medium
task: |
  - [ ] T1 Check the signature of incoming webhooks
    - accept: `isSigned(secret, body, header)` is true only when the header is `sha256=` and the body's HMAC in lower-case hex
    - accept: a missing header, or one of the wrong length, gives false and never throws
    - accept: the comparison takes constant time
before:
  src/webhook.mjs: |
    import { createHmac } from 'node:crypto';

    export const sign = (secret, body) => `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
after:
  src/webhook.mjs: |
    import { createHmac, timingSafeEqual } from 'node:crypto';

    export const sign = (secret, body) => `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;

    export function isSigned(secret, body, header) {
      if (typeof header !== 'string' || !header.startsWith('sha256=')) return false;
      const given = Buffer.from(header);
      const expected = Buffer.from(sign(secret, body));
      // timingSafeEqual throws when the lengths differ.
      return given.length === expected.length && timingSafeEqual(given, expected);
    }
  test/webhook.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { isSigned, sign } from '../src/webhook.mjs';

    test('accepts a signed body', () => assert.equal(isSigned('k', '{}', sign('k', '{}')), true));
    test('refuses another key', () => assert.equal(isSigned('k', '{}', sign('other', '{}')), false));
    test('refuses a missing or odd header', () => {
      for (const header of [undefined, 'sha256=abcdef', `${sign('k', '{}')}00`]) {
        assert.equal(isSigned('k', '{}', header), false);
      }
    });
bug:
  what: Only as many bytes as were sent are compared, so the bare header `sha256=` signs anything.
  edits:
    - file: src/webhook.mjs
      clean: given.length === expected.length && timingSafeEqual(given, expected)
      buggy: given.length <= expected.length && timingSafeEqual(given, expected.subarray(0, given.length))
  proof: |
    import { isSigned } from './src/webhook.mjs';
    assert.equal(isSigned('k', '{}', 'sha256='), false);
