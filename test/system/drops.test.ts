import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { fileDrop, MAX_DOCUMENT_BYTES, readDrops, rejectDrop } from '../../harness/system/drops.ts';
import { FolderWatch } from '../../harness/system/folder-watch.ts';
import { scratch, sh } from './support.ts';

function setUp() {
  const folder = scratch();
  /** Written `seconds` ago, so that nothing waits for it to settle. */
  function drop(name, text = name, seconds = 60) {
    const at = new Date(Date.now() - seconds * 1000);
    fs.writeFileSync(join(folder, name), text);
    fs.utimesSync(join(folder, name), at, at);
    return join(folder, name);
  }
  const names = async (...rest) => (await readDrops(folder, ...rest)).map(({ path }) => basename(path));
  return { folder, drop, names, reason: (name) => fs.readFileSync(join(folder, `${name}.rejected.txt`), 'utf8') };
}

describe('readDrops', () => {
  test("reads documents oldest first, and passes over editors' files and its own notes", async () => {
    const { drop, names } = setUp();
    for (const name of ['.a.md.swp', '.#a.md', '#a.md#', '~$a.md', 'a.md~', 'a.md.rejected.txt', 'a.png']) drop(name);
    drop('a.md', '', 10);
    drop('B é.MD', '', 30);
    drop('c.txt', '', 20);
    expect(await names()).toEqual(['B é.MD', 'a.md']);
    expect(await names(/\.(md|txt)$/i)).toEqual(['B é.MD', 'c.txt', 'a.md']);
  });

  test('finds nothing in a folder that is gone', async () => {
    expect(await readDrops(join(scratch(), 'gone'))).toEqual([]);
  });

  test('reads a drop written in two halves once it is whole', async () => {
    const { folder, drop } = setUp();
    const path = drop('a.md', '\ufeffhalf', -60);
    const reading = readDrops(folder);
    fs.appendFileSync(path, ' and half');
    expect(await reading).toEqual([]);
    expect(await readDrops(folder)).toEqual([{ path, text: 'half and half' }]);
  });

  test('says nothing of a drop that is taken back while it settles', async () => {
    const { folder, drop } = setUp();
    const path = drop('a.md', '', -60);
    const reading = readDrops(folder);
    fs.rmSync(path);
    expect(await reading).toEqual([]);
    expect(fs.readdirSync(folder)).toEqual([]);
  });

  test('rejects what is not a document, and reads the rest', async () => {
    const { folder, drop, names, reason } = setUp();
    drop('full.md', 'x'.repeat(MAX_DOCUMENT_BYTES));
    drop('large.md', 'x'.repeat(MAX_DOCUMENT_BYTES + 1));
    sh(folder, 'mkdir folder.md; mkfifo pipe.md; ln -s full.md link.md');
    expect(await names()).toEqual(['full.md']);
    expect(reason('large.md')).toBe('It was not read: it has 1048577 bytes, and the limit is 1 MiB.\n');
    for (const name of ['folder.md', 'pipe.md', 'link.md']) expect(reason(name)).toContain('not a regular file');
  });
});

test('a rejected drop stays with its reason until it is filed, and is then not read again', async () => {
  const { folder, drop, names, reason } = setUp();
  const path = drop('a.md');
  expect(['One', 'One', 'Two'].map((why) => rejectDrop(path, why))).toEqual([true, false, true]);
  expect(reason('a.md')).toBe('Two\n');
  expect(await names()).toEqual(['a.md']);
  fileDrop(path, 'r1');
  fileDrop(path, 'r1');
  expect(fs.readdirSync(folder, { recursive: true })).toEqual(['read', 'read/r1-a.md']);
  expect(await names()).toEqual([]);
});

describe('FolderWatch', () => {
  // Longer than a test may take, so that only the event under test can end the wait.
  const NEVER = 600_000;
  function watcher() {
    const watch = new FolderWatch();
    onTestFinished(() => watch.close());
    return watch;
  }

  test('a nudge ends the present or the next wait, and only that one', async () => {
    const watch = watcher();
    watch.nudge();
    await watch.wait([], NEVER);
    const woken = vi.fn();
    const waiting = watch.wait([], NEVER).then(woken);
    await new Promise(setImmediate);
    expect(woken).not.toHaveBeenCalled();
    watch.nudge();
    await waiting;
    expect(woken).toHaveBeenCalledOnce();
  });

  test('a drop ends a wait, and a folder that is gone does not hang one', async () => {
    const { folder, drop } = setUp();
    const watch = watcher();
    const waiting = watch.wait([folder], NEVER);
    drop('a.md');
    await expect(waiting).resolves.toBeUndefined();
    await expect(watch.wait([join(folder, 'gone')], 150)).resolves.toBeUndefined();
  });
});
