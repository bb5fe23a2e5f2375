import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect } from 'vitest';
import { changedFiles, entriesBefore, patch } from '../../harness/system/diff.ts';
import { mask, maskLog } from '../../harness/system/mask.ts';
import { openRepository } from '../../harness/system/repository.ts';
import { asCommitText, asText, fenced, shellWord, slug } from '../../harness/system/text.ts';
import { TreeFiles } from '../../harness/system/tree-files.ts';
import { changedFiles as filesInDiff, splitDiff } from '../../skeptic/split-diff.ts';
import { githubToken } from '../support/secrets.ts';
import { scratch, sh } from '../system/support.ts';
import { holds, joined, junk, listOf, oneOf, word, words } from './support.ts';

const hostile = junk(
  '$(a)',
  '`',
  '```',
  '~~~',
  '\n# ',
  '-',
  '../',
  '\x1b[2J',
  '\x9b',
  '\r',
  '\u202E',
  '\u2067',
  '*',
  ';',
  '\n\nFactory-Receipt: a\n',
  '\n---\n',
  `\n# ${'-'.repeat(24)} >8 ${'-'.repeat(24)}\n`,
).map((text) => text.replaceAll('\0', ''));

holds(
  'a shell gives back each word as it was',
  [listOf(hostile, 20, 1)],
  (all) => {
    const printed = execFileSync('bash', ['--norc', '-c', `printf '%s\\0' ${all.map(shellWord).join(' ')}`], {
      encoding: 'utf8',
    });
    expect(printed.split('\0').slice(0, -1)).toEqual(all);
  },
  10,
);

holds(
  "git finds the engine's trailers, and no others",
  [hostile],
  (text) => {
    const input = `Subject\n\n${asCommitText(text)}\n\nFactory-Run: 1-a\n`;
    expect(execFileSync('git', ['interpret-trailers', '--parse'], { input, encoding: 'utf8' })).toBe(
      'Factory-Run: 1-a\n',
    );
    expect(input.match(/^\s*Factory-.*:/gim)).toHaveLength(1);
  },
  40,
);

holds(
  'nothing leaves a fence, steers a terminal or unsettles a name',
  [hostile, words],
  (text, plain) => {
    expect(fromMarkdown(`${fenced(text)}\n\n# After`).children.map(({ type }) => type)).toEqual(['code', 'heading']);
    expect(asText(text).replace(/[\n\t]/g, '')).not.toMatch(/[\p{Cc}\u202A-\u202E\u2066-\u2069]/u);
    expect(asText(plain)).toBe(plain);
    expect(slug(text)).toMatch(/^(?:[a-z0-9](?:[a-z0-9-]{0,30}[a-z0-9])?)?$/);
  },
  200,
);

holds(
  'a secret is masked wherever it stands, in a text and in a file, and nothing else changes',
  [words, oneOf(' ', '\n', '\r\n', '"', '='), words, fc.nat()],
  (before, gap, after, seed) => {
    const token = githubToken(seed);
    const text = [before, token, after].join(gap);
    expect(mask(text)).toBe([before, 'REDACTED', after].join(gap));
    const path = join(scratch(), 'log');
    writeFileSync(path, text);
    maskLog(path);
    expect(readFileSync(path, 'utf8')).toBe(text.replace(token, 'REDACTED'.padEnd(token.length, '_')));
  },
  40,
);

holds(
  'masking twice changes nothing more, and JSON stays JSON',
  [junk(`${githubToken()} `, 'https://me:', 'hunter2Xq9@a.b', 'password=', '-----BEGIN PRIVATE KEY-----')],
  (text) => {
    expect(mask(mask(text))).toBe(mask(text));
    expect(JSON.parse(mask(JSON.stringify(text)))).toBeTypeOf('string');
  },
  200,
);

// Lower case and without accents, which some file systems would fold.
const fileName = joined(oneOf('a', ' ', '-', '\t', '\n', '"', '\\', ':', '*', '修', '😀'), 4, 1);
const content = joined(
  fc.oneof(word, oneOf('-- a/x', '++ b/x', '@@ -1 +1 @@', 'diff --git a b')).map((line) => `${line}\n`),
  30,
  1,
);

holds(
  'the readers of diffs and trees give back any names and lines that were committed',
  [fc.dictionary(fileName, content, { minKeys: 1, maxKeys: 6 }), fc.integer({ min: 300, max: 900 })],
  async (files, room) => {
    const folder = scratch();
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    const [from, to] = sh(
      folder,
      'git init -q; git commit -q --allow-empty -m a; git add -A; git commit -qm b; git rev-parse HEAD^ HEAD',
    ).split('\n');
    const repository = await openRepository(folder);
    const byPath = (entries, valueIn) => Object.fromEntries(entries.map((entry) => [entry.path, valueIn(entry)]));
    const tree = await TreeFiles.of(repository, to, folder);
    const counts = Object.fromEntries(Object.entries(files).map(([name, text]) => [name, text.split('\n').length - 1]));
    expect(byPath(await changedFiles(repository, from, to), ({ lines }) => lines)).toEqual(counts);
    expect(byPath(await entriesBefore(repository, to, from), ({ path }) => tree.read(path))).toEqual({ ...files });

    const diff = `${await patch(repository, from, to)}\n`;
    const pieces = splitDiff(diff, room);
    const added = (text) => text.split('\n').filter((line) => /^\+(?!\+\+ "?b\/(?!x))/.test(line));
    expect(added(pieces.join(''))).toEqual(added(diff));
    expect(filesInDiff(diff)).toHaveLength(Object.keys(files).length);
  },
  8,
);
