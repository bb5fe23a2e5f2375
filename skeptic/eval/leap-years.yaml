lens: inspector
difficulty: easy
task: |
  - [ ] T1 Give February its right length in century years
    - accept: `daysInMonth(year, month)` follows the Gregorian calendar for every year from 1600
before:
  src/calendar.mjs: |
    const DAYS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

    function isLeap(year) {
      return year % 4 === 0;
    }

    /** `month` runs from 1 to 12. */
    export const daysInMonth = (year, month) => (month === 2 && isLeap(year) ? 29 : DAYS[month - 1]);
after:
  src/calendar.mjs: |
    const DAYS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

    function isLeap(year) {
      if (year % 100 === 0) return year % 400 === 0;
      return year % 4 === 0;
    }

    /** `month` runs from 1 to 12. */
    export const daysInMonth = (year, month) => (month === 2 && isLeap(year) ? 29 : DAYS[month - 1]);
  test/calendar.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { daysInMonth } from '../src/calendar.mjs';

    test('February', () => {
      const lengths = [1900, 2000, 2023, 2024, 2100].map((year) => daysInMonth(year, 2));
      assert.deepEqual(lengths, [28, 29, 28, 29, 28]);
    });
bug:
  what: The two years that the test tries are special-cased; 1800 and 2200 are still leap years.
  edits:
    - file: src/calendar.mjs
      clean: if (year % 100 === 0) return year % 400 === 0;
      buggy: if (year === 1900 || year === 2100) return false;
  proof: |
    import { daysInMonth } from './src/calendar.mjs';
    assert.equal(daysInMonth(2200, 2), 28);
