import { describe, expect, it } from 'vitest';
import { requestIdOf, splitFrontMatter } from '../../harness/artifacts/front-matter.ts';
import { MalformedError } from '../../harness/artifacts/malformed.ts';

const clean = '---\nRequest: 0012\ncommit: 1234e56\n---\nBody\n\n```\ncode\n```\n\n---\nMore\n';

describe('splitFrontMatter', () => {
  it.each([
    ['a clean file', clean],
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['no-break spaces', clean.replaceAll(': ', ':\u00A0')],
    ['a BOM', `\uFEFF${clean}`],
    ['leading blank lines', `\n  \n${clean}`],
    ['a fence around the file', `\`\`\`markdown\n${clean}\`\`\`\n`],
    ['spaces after the rules', clean.replace(/---/, '--- ').replace('56\n---', '56\n--- ')],
  ])('reads %s, keeping ids as typed', (_, text) => {
    expect(splitFrontMatter(text)).toEqual({
      data: { request: '0012', commit: '1234e56' },
      body: 'Body\n\n```\ncode\n```\n\n---\nMore',
    });
    expect(requestIdOf(text)).toBe('0012');
  });

  it('tells no front matter from an empty one', () => {
    expect(splitFrontMatter('Hello\n')).toEqual({ data: undefined, body: 'Hello' });
    expect(splitFrontMatter('')).toEqual({ data: undefined, body: '' });
    expect(splitFrontMatter('---\n# nothing\n---\n')).toEqual({ data: {}, body: '' });
  });

  it('keeps the fences of a file that only starts and ends with examples', () => {
    const text = '```\na\n```\nbetween\n```\nb\n```';
    expect(splitFrontMatter(text).body).toBe(text);
  });

  it('drops comments but keeps a # in prose', () => {
    const { data } = splitFrontMatter('---\na: done #or not\nclaim: Undoes fix #12 again\nrepro: run it # why\n---');
    expect(data).toEqual({ a: 'done', claim: 'Undoes fix #12 again', repro: 'run it' });
  });

  it.each([
    ['\n---\na: 1\n', /Line 2: .*never closes/],
    ['---\na: 1\nb: c: d\n---', /Line 3: .*not valid YAML.*quotes/],
    ['---\na: 1\nA: 2\n---', /Line 3: "a" is given twice/],
    ['---\nstatus:done\n---', /space after each colon/],
    ['---\ntask: ! grep -q x f\n---', /Line 2: .*leading "!"/],
    ['---\ntask: *.ts\n---', /Line 2: .*alias/],
  ])('refuses %j', (text, message) => {
    expect(() => splitFrontMatter(text)).toThrow(MalformedError);
    expect(() => splitFrontMatter(text)).toThrow(message);
  });
});

it.each([
  ['---\nclaim: a: [\nrequest: "r-1" # mine\n---', 'r-1'],
  ['---\nrequest: r-1\nnever closed', 'r-1'],
  ['---\nnested:\n  request: other\nrequest: r-1\n---', 'r-1'],
  ['---\nrequest:\nverdict: X\n---', undefined],
  ['---\na: b\n---\nrequest: r-1', undefined],
  ['request: r-1', undefined],
])('requestIdOf(%j) is %s', (text, id) => {
  expect(requestIdOf(text)).toBe(id);
});
