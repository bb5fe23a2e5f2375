import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { DropFolder, QUIET_MS } from '../../harness/system/drop-folder.ts';
import { MAX_DOCUMENT_BYTES, whyRejected } from '../../harness/system/drops.ts';
import { FolderWatch } from '../../harness/system/folder-watch.ts';
import { scratch, sh } from './support.ts';

const onLinux = test.runIf(process.platform === 'linux');

/** The process's clock stands still until `wait` moves it. The files keep their real times. */
function setUp(kind = {}) {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const folder = scratch();
  const open = () => new DropFolder(folder, { extensions: ['.md', '.txt'], ...kind });
  const drops = open();
  const notices = [];
  const at = (name) => join(folder, name);
  const write = (name, text = name) => fs.writeFileSync(at(name), text);
  const whole = (from = drops) =>
    from
      .list()
      .map((path) => from.read(path, (text) => notices.push(text)))
      .filter((drop) => drop?.stamp);
  function wait(ms = QUIET_MS, from = drops) {
    whole(from);
    vi.setSystemTime(Date.now() + ms);
    return whole(from);
  }
  const reason = (name) => whyRejected(at(name));
  return { folder, drops, open, notices, at, write, whole, wait, reason, listed: () => fs.readdirSync(folder).sort() };
}
const namesOf = (drops) => drops.map(({ path }) => basename(path));
const textsOf = (drops) => drops.map(({ text }) => text);
/** Longer than a tick of any file system's clock that the tests meet. */
const tick = () => sleep(15);

describe('a drop', () => {
  test('written in halves, in separate opens, is read only when it has been left alone', () => {
    const { at, write, wait } = setUp();
    write('a.md', '\ufeffhalf\n');
    expect(wait(QUIET_MS - 1)).toEqual([]);
    fs.appendFileSync(at('a.md'), 'and half\n');
    expect(wait(QUIET_MS - 1)).toEqual([]);
    expect(textsOf(wait(1))).toEqual(['half\nand half\n']);
  });

  onLinux('written in halves through one descriptor is not read while that is open', () => {
    const { at, wait } = setUp();
    const file = fs.openSync(at('a.md'), 'w');
    fs.writeSync(file, 'half');
    expect(wait(60_000)).toEqual([]);
    fs.writeSync(file, ' and half');
    fs.closeSync(file);
    expect(textsOf(wait())).toEqual(['half and half']);
  });

  test('whose text shows that it is whole waits only a moment', () => {
    const { write, wait } = setUp({ looksWhole: (text) => text.endsWith('END') });
    write('a.md', 'all END');
    write('b.md', 'part');
    expect(namesOf(wait(20))).toEqual(['a.md']);
  });

  test('renamed into place is read at once', async () => {
    const { at, write, whole } = setUp();
    write('a.md.tmp');
    await tick();
    fs.renameSync(at('a.md.tmp'), at('a.md'));
    expect(namesOf(whole())).toEqual(['a.md']);
  });

  onLinux('renamed the instant it was written is told by its events from one written in place', async () => {
    const { folder, at, write, whole } = setUp();
    const watch = new FolderWatch();
    onTestFinished(() => watch.close());
    watch.watch([folder]);
    await new Promise((resolve) => Object.assign(watch, { nudge: resolve }));
    write('in-place.md');
    write('.draft');
    fs.renameSync(at('.draft'), at('moved.md'));
    await vi.waitUntil(() => FolderWatch.sawMovedIn(at('moved.md'), whole()[0]?.stamp), { timeout: QUIET_MS / 2 });
    expect(namesOf(whole())).toEqual(['moved.md']);
  });

  test('is filed only as it was read, under a name that fits', () => {
    const { folder, drops, at, write, wait } = setUp();
    const long = `${'é'.repeat(126)}.md`;
    for (const name of ['a.md', long]) write(name);
    const [first, second] = wait().sort((a, b) => a.path.length - b.path.length);
    drops.refuse(at(long), 'No.', () => undefined);
    expect(whyRejected(at(long))).toBe('No.');
    fs.appendFileSync(at('a.md'), ' and more');
    expect(drops.file(first, 'r1')).toBeUndefined();
    expect(basename(drops.file(second, 'r1'))).toMatch(/^r1-é+-\w{8}\.md$/);
    expect(fs.readdirSync(folder).sort()).toEqual(['.gitignore', 'a.md', 'read']);
  });
});

describe('a folder of drops', () => {
  test('is in order of arrival, whatever the names and modification times', async () => {
    const { at, write, wait, open } = setUp();
    write('.written-long-ago');
    for (const name of ['z.md', 'future.md', 'B é.TXT']) {
      write(name);
      if (name === 'future.md') fs.utimesSync(at(name), 4e9, 4e9);
      await tick();
    }
    fs.renameSync(at('.written-long-ago'), at('a.md'));
    await tick();
    vi.setSystemTime(vi.getRealSystemTime());
    expect(namesOf(wait(QUIET_MS, open()))).toEqual(['z.md', 'future.md', 'B é.TXT', 'a.md']);
  });

  test("passes over editors' files without a word", () => {
    const { write, wait, notices, listed } = setUp();
    const names = ['.a.md.swp', '.#a.md', '#a.md#', '~$a.md', 'a.md~', 'a.md.bak', 'a.swp', '.DS_Store', 'Thumbs.db'];
    for (const name of [...names, 'a.md.tmp', 'a.md___jb_tmp___']) write(name);
    expect(wait()).toEqual([]);
    expect(notices).toEqual([]);
    expect(listed().filter((name) => name.includes('rejected'))).toEqual([]);
  });

  test('refuses what is not a document, once, and reads the rest', () => {
    const { folder, write, wait, reason, notices } = setUp();
    write('full.md', 'x'.repeat(MAX_DOCUMENT_BYTES));
    write('large.md', 'x'.repeat(MAX_DOCUMENT_BYTES + 1));
    for (const name of ['goal.docx', 'goal', 'stalled.md.part']) write(name);
    sh(folder, 'mkdir folder.md plain; mkfifo pipe.md; ln -s full.md link.md');
    expect(namesOf(wait(60_000))).toEqual(['full.md']);
    expect(reason('large.md')).toBe('It was not read: it has 1048577 bytes, and the limit is 1 MiB.');
    for (const name of ['folder.md', 'plain', 'pipe.md', 'link.md'])
      expect(reason(name)).toContain('not a regular file');
    for (const name of ['goal.docx', 'goal', 'stalled.md.part']) expect(reason(name)).toContain('end in .md or .txt');
    wait();
    expect(notices).toHaveLength(8);
  });

  onLinux('refuses a name that is not text', () => {
    const { folder, wait, notices } = setUp();
    fs.writeFileSync(Buffer.from(`${folder}/caf\xe9.md`, 'latin1'), 'A goal');
    wait();
    expect(notices).toEqual([expect.stringContaining('its name is not UTF-8')]);
    fs.rmSync(Buffer.from(`${folder}/caf\xe9.md`, 'latin1'));
  });

  test('keeps the place of a refused drop that is saved again, and clears a reason whose drop has gone', async () => {
    const { drops, open, at, write, wait, listed } = setUp();
    for (const name of ['first.md', 'gone.md', 'later.md']) {
      write(name);
      await tick();
    }
    vi.setSystemTime(vi.getRealSystemTime());
    for (const { path } of wait().slice(0, 2)) drops.refuse(path, 'No.', () => undefined);
    write('.saving', 'Corrected');
    fs.renameSync(at('.saving'), at('first.md'));
    fs.rmSync(at('gone.md'));
    wait();
    expect(listed()).toEqual(['.gitignore', 'first.md', 'first.md.rejected.txt', 'later.md']);
    expect(textsOf(wait(QUIET_MS, open()))).toEqual(['Corrected', 'later.md']);
  });

  test('is made again when it has been deleted, but not while somebody is replacing it', () => {
    const { folder, whole, wait, listed } = setUp();
    whole();
    fs.rmSync(folder, { recursive: true });
    wait(100);
    expect(fs.existsSync(folder)).toBe(false);
    wait();
    expect(listed()).toEqual(['.gitignore']);
  });
});

describe('FolderWatch', () => {
  function watcher() {
    const watch = new FolderWatch();
    onTestFinished(() => watch.close());
    return watch;
  }

  test('a nudge ends the present or the next wait, and only that one', async () => {
    const watch = watcher();
    watch.nudge();
    await watch.wait([]);
    const woken = vi.fn();
    const waiting = watch.wait([]).then(woken);
    await new Promise(setImmediate);
    expect(woken).not.toHaveBeenCalled();
    watch.nudge();
    await waiting;
    expect(woken).toHaveBeenCalledOnce();
  });

  test('hears of drops in a folder that has been deleted and made again', async () => {
    const folder = scratch();
    const watch = watcher();
    let nudges = 0;
    watch.nudge = () => nudges++;
    watch.watch([folder]);
    await vi.waitUntil(() => nudges > 0, { timeout: 20_000 });
    fs.rmSync(folder, { recursive: true });
    fs.mkdirSync(folder);
    const isHeard = async () => {
      watch.watch([folder]);
      await sleep(50);
      nudges = 0;
      fs.appendFileSync(join(folder, 'a.md'), 'x');
      await sleep(50);
      return nudges > 0;
    };
    expect(await vi.waitUntil(isHeard, { timeout: 20_000 })).toBe(true);
  });
});
