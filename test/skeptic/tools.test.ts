import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { calls, challenge, makeFolder, satisfied, submits } from './support.ts';

/** What the model is shown in return for these tool calls. */
async function outputsOf(snapshot, ...toolCalls) {
  const { requests, result } = await challenge(
    [calls(...toolCalls), submits(satisfied)],
    { snapshot },
    { DF_SKEPTIC_CONTEXT: '32768' },
  );
  expect(result.isError).toBeUndefined();
  return requests[1].messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
}

test('reads, lists and searches', async () => {
  const snapshot = makeFolder({ 'src/a.js': 'one\r\ntwo\n', '..dots': 'two\n', 'logo.png': 'two\0' });
  expect(
    await outputsOf(
      snapshot,
      ['read_file', { path: 'src/a.js' }],
      ['read_file', { path: 'src/a.js', from_line: 2 }],
      ['read_file', { path: 'src/a.js', from_line: 9 }],
      ['read_file', { path: '..dots' }],
      ['list_files', {}],
      ['search', { pattern: '^tw.' }],
      ['search', { pattern: 'one', path: 'src/a.js' }],
      ['search', { pattern: 'three' }],
    ),
  ).toEqual([
    '1: one\n2: two',
    '2: two',
    'src/a.js has 2 lines.',
    '1: two',
    '..dots\nlogo.png\nsrc/',
    '..dots:1: two\nsrc/a.js:2: two',
    'src/a.js:1: one',
    'No matches.',
  ]);
});

test('shows nothing outside the snapshot or in .git', async () => {
  const folder = makeFolder({ 'outside.txt': 'SECRET', 'snapshot-2/a': 'SECRET', 'snapshot/.git/config': 'SECRET' });
  const snapshot = join(folder, 'snapshot');
  symlinkSync('../outside.txt', join(snapshot, 'file-link'));
  symlinkSync('..', join(snapshot, 'folder-link'));
  symlinkSync('.git', join(snapshot, 'git-link'));
  const paths = [
    ...['..', '../outside.txt', '../missing', '../snapshot-2/a', join(folder, 'outside.txt')],
    ...['file-link', 'folder-link', 'folder-link/outside.txt', '.git', '.git/config', '.GIT/config', 'git-link/config'],
  ];
  const [searched, listed, ...refused] = await outputsOf(
    snapshot,
    ['search', { pattern: 'SECRET' }],
    ['list_files', {}],
    ...paths.flatMap((path) => [
      ['read_file', { path }],
      ['list_files', { path }],
      ['search', { path, pattern: '.' }],
    ]),
  );
  expect(searched).toBe('No matches.');
  expect(listed).toBe('file-link\nfolder-link\ngit-link');
  expect(refused).toEqual(Array(paths.length * 3).fill(expect.stringContaining('outside the snapshot')));
});

test('skips dependency folders unless asked for one', async () => {
  const snapshot = makeFolder({
    'node_modules/dep/index.js': 'needle',
    'env/pyvenv.cfg': 'needle',
    'target/CACHEDIR.TAG': 'needle',
    'src/target/a.rs': 'needle',
  });
  expect(
    await outputsOf(
      snapshot,
      ['search', { pattern: 'needle' }],
      ['search', { pattern: 'needle', path: 'node_modules/dep' }],
    ),
  ).toEqual(['src/target/a.rs:1: needle', 'node_modules/dep/index.js:1: needle']);
});

test('bounds its output and says how to go on', async () => {
  const snapshot = makeFolder({ 'long.txt': 'a line\n'.repeat(50_000), 'wide.txt': 'x'.repeat(100_000) });
  const outputs = await outputsOf(
    snapshot,
    ['read_file', { path: 'long.txt' }],
    ['search', { pattern: 'line' }],
    ['read_file', { path: 'wide.txt' }],
  );
  const [, last, next] = outputs[0].match(/(\d+): a line\n\[Output cut.*from_line (\d+)/);
  expect(Number(next)).toBe(Number(last) + 1);
  expect(outputs[1]).toContain('Output cut');
  expect(outputs[2]).toContain('line cut');
  expect(Math.max(...outputs.map(({ length }) => length))).toBeLessThan(12_200);
});

test('explains a bad call, and nothing hangs the review', async () => {
  const snapshot = makeFolder({ 'a.txt': `${'a'.repeat(200)}!` });
  execaSync('mkfifo', [join(snapshot, 'pipe')]);
  expect(
    await outputsOf(
      snapshot,
      ['search', { pattern: '^(a+)+$' }],
      ['search', { pattern: '(' }],
      ['read_file', { path: 'pipe' }],
      ['read_file', { path: 'missing.js' }],
      ['read_file', {}],
      ['write_file', { path: 'a.txt' }],
    ),
  ).toEqual(
    [
      'took too long',
      'Invalid regular',
      'not a text file',
      'does not exist',
      'Invalid input',
      'no tool write_file',
    ].map((words) => expect.stringContaining(words)),
  );
});
