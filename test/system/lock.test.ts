import { fork } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { lockHolder, tryLock } from '../../harness/system/lock.ts';
import { buildScript, scratch } from './support.ts';

/** Processes that each try the lock they are sent, at the moment they are told, and hold it. */
function contenders(count) {
  const script = buildScript(`
    import { tryLock } from './system/lock.ts';
    process.on('message', async ({ folder, at }) => {
      while (Date.now() < at);
      process.send(Boolean(await tryLock(folder, () => process.exit(9))));
    });`);
  return Array.from({ length: count }, () => {
    const child = fork(script, { execArgv: [] });
    const exited = once(child, 'exit');
    const kill = () => child.kill('SIGKILL') && exited;
    onTestFinished(async () => void (await kill()));
    const take = async (folder, at = 0) => child.send({ folder, at }) && (await once(child, 'message'))[0];
    return { child, kill, take };
  });
}

const age = (folder) => fs.utimesSync(join(folder, 'heartbeat'), new Date(0), new Date(0));

/** The lock as `holder` would have left it. */
function heldBy(holder, folder = scratch()) {
  fs.mkdirSync(join(folder, 'heartbeat'), { recursive: true });
  fs.writeFileSync(join(folder, '1'), typeof holder === 'string' ? holder : JSON.stringify(holder));
  return folder;
}

async function canTake(folder) {
  const release = await tryLock(folder, () => {});
  release?.();
  return Boolean(release);
}

test('a lock is held until it is released, and leaves no trail', async () => {
  const folder = join(scratch(), 'lock');
  for (let round = 1; round <= 12; round++) {
    expect(lockHolder(folder)).toBeUndefined();
    const release = await tryLock(folder, () => {});
    expect(lockHolder(folder).pid).toBe(process.pid);
    expect(await canTake(folder)).toBe(false);
    release();
  }
  expect(fs.readdirSync(folder)).toHaveLength(1);
});

test('racers for a new lock, or for that of a dead owner, have one winner', async () => {
  const home = scratch();
  const racers = contenders(5);
  for (let round = 0; round < 40; round++) {
    const folder = join(home, String(round));
    if (round % 2) heldBy({ pid: process.pid, host: hostname(), started: 'earlier' }, folder);
    const at = Date.now() + 8;
    const won = await Promise.all(racers.map(({ take }) => take(folder, at)));
    expect(racers.filter((_, index) => won[index]).map(({ child }) => child.pid)).toEqual([lockHolder(folder).pid]);
  }
});

test('a stopped owner keeps the lock however old its heartbeat, and a killed one loses it at once', async () => {
  const folder = scratch();
  const [owner] = contenders(1);
  expect(await owner.take(folder)).toBe(true);
  owner.child.kill('SIGSTOP');
  age(folder);
  expect(await canTake(folder)).toBe(false);
  expect(lockHolder(folder).pid).toBe(owner.child.pid);

  fs.utimesSync(join(folder, 'heartbeat'), new Date(), new Date());
  await owner.kill();
  expect(lockHolder(folder)).toBeUndefined();
  expect(await canTake(folder)).toBe(true);
});

test('an owner on another host keeps the lock while its heart beats', async () => {
  const folder = heldBy({ pid: process.pid, host: `not-${hostname()}`, started: 'earlier' });
  expect(await canTake(folder)).toBe(false);
  age(folder);
  expect(await canTake(folder)).toBe(true);
});

test('a claim that a power cut garbled holds nothing', async () => {
  expect(await canTake(heldBy('\0\0\0\0'))).toBe(true);
});

async function heldWithTimersStopped() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const folder = scratch();
  const onLost = vi.fn();
  const release = await tryLock(folder, onLost);
  return { folder, onLost, release };
}

test('an owner whose heartbeat another host took is told, and leaves that heartbeat alone', async () => {
  const { folder, onLost, release } = await heldWithTimersStopped();
  fs.renameSync(join(folder, '1'), join(folder, '2'));
  age(folder);
  vi.runOnlyPendingTimers();
  await vi.waitFor(() => expect(onLost).toHaveBeenCalledOnce(), 30_000);
  release();
  expect(fs.existsSync(join(folder, 'heartbeat'))).toBe(true);
});

test('an owner whose heartbeat is removed keeps the lock, and beats again', async () => {
  const { folder, onLost, release } = await heldWithTimersStopped();
  fs.rmdirSync(join(folder, 'heartbeat'));
  vi.runOnlyPendingTimers();
  await vi.waitFor(() => expect(fs.existsSync(join(folder, 'heartbeat'))).toBe(true), 30_000);
  expect(onLost).not.toHaveBeenCalled();
  release();
});
