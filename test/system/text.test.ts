import { expect, test } from 'vitest';
import { fenced, shellWord, slug } from '../../harness/system/text.ts';
import { sh } from './support.ts';

test('bash reads each shellWord back as one word', () => {
  const words = ['plain/a.b', '', 'a b', "it's", '$HOME `id`', '*', '~', 'a\nb', '{a,b}', '#', '\\', 'é'];
  const printed = sh(import.meta.dirname, `printf '<%s>' ${words.map(shellWord).join(' ')}`);
  expect(printed).toBe(words.map((word) => `<${word}>`).join(''));
});

test.each([
  ['  Café: ../fix it.lock! ', 'cafe-fix-it-lock'],
  ['Reject expired tokens at the gateway with a 401', 'reject-expired-tokens-at-the'],
  ['x'.repeat(40), 'x'.repeat(32)],
  ['日本語', ''],
])('slug(%j) is %j', (text, expected) => {
  expect(slug(text)).toBe(expected);
});

test('a fence is longer than any inside it', () => {
  expect(fenced('a\n', 'sh')).toBe('```sh\na\n```');
  expect(fenced('````\n```')).toBe('`````\n````\n```\n`````');
});
