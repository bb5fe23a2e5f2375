import { expect, test } from 'vitest';
import { changedFiles, splitDiff } from '../../skeptic/split-diff.ts';

const header = (name) => `diff --git a/${name} b/${name}\n--- a/${name}\n+++ b/${name}\n`;
const added = (text) => text.match(/^[+-](?![+-]{2} ).*/gm);

test('small files stay whole, and share a part', () => {
  const files = ['a', 'b', 'c'].map((name) => `${header(name)}@@ -1 +1 @@\n-${'x'.repeat(80)}\n+${'y'.repeat(80)}\n`);
  expect(splitDiff(files.join(''), 500)).toEqual([files[0] + files[1], files[2]]);
});

test.each([500, 777, 4000])('a long hunk is cut into parts of %i bytes, each with true line numbers', (room) => {
  const lines = Array.from({ length: 900 }, (_, n) => `-old ${n + 10}\n+néw ${n + 20}\n`);
  const diff = `${header('a')}@@ -10,900 +20,900 @@ function a() {\n${lines.join('')}`;
  const parts = splitDiff(diff, room);
  expect(parts.flatMap(added)).toEqual(added(diff));
  for (const part of parts) {
    expect(Buffer.byteLength(part)).toBeLessThanOrEqual(room);
    expect(part.startsWith(header('a'))).toBe(true);
    expect(/\+(\d+),/.exec(part)[1]).toBe(/néw (\d+)/.exec(part)?.[1] ?? '920');
  }
});

test('a long line is cut between characters, and a part can be cut again', () => {
  const line = `+${'😀é.'.repeat(2000)}`;
  const parts = splitDiff(`${header('a')}@@ -0,0 +1 @@\n${line}\n`, 2000).flatMap((part) => splitDiff(part, 600));
  expect(Math.max(...parts.map((part) => Buffer.byteLength(part)))).toBeLessThanOrEqual(600);
  expect(parts.flatMap(added).join('').replaceAll('+[line continues] ', '')).toBe(line);
});

test('text that is no diff at all is still covered', () => {
  const text = 'words\n'.repeat(1000);
  expect(splitDiff(text, 500).join('')).toBe(text);
});

test('names changed, deleted and renamed files', () => {
  const diff = `--- a/my file\t\n+++ b/my file\t\n--- a/gone\n+++ /dev/null\nrename from x\nrename to y\n`;
  expect(changedFiles(diff)).toEqual(['my file', 'gone', 'y']);
});
