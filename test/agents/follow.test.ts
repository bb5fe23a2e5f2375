import { appendFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { follow } from '../../harness/agents/process/follow.ts';
import { Pulse } from '../../harness/agents/process/pulse.ts';
import { scratch } from '../system/support.ts';

test('lines come whole and once, however they are written, and one of over 16 MiB is dropped', () => {
  const path = join(realpathSync(scratch()), 'log');
  const lines = follow(path);
  function after(text) {
    appendFileSync(path, text);
    return [...lines()];
  }
  const long = 'é'.repeat(200_000);
  expect([after('one\ntw'), after('o'), after(`\n${long}\nthree\n`)]).toEqual([['one'], [], ['two', long, 'three']]);
  const half = 'x'.repeat(9 * 2 ** 20);
  expect([after(half), after(`${half}\nfour\n`)]).toEqual([[], ['four']]);
});

test('time that the machine spent asleep does not make an agent idle', () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const pulse = new Pulse({ log: join(scratch(), 'log') });
  const start = Date.now();
  const waitedAfter = (ms) => {
    vi.setSystemTime(Date.now() + ms);
    pulse.take();
    return pulse.hasWaited(start, 3000);
  };
  expect([3_600_000, 2000, 2000].map(waitedAfter)).toEqual([false, false, true]);
});
