import { describe, expect, it } from 'vitest';
import * as z from 'zod';
import { MalformedError } from '../../harness/artifacts/malformed.ts';
import {
  citedCommits,
  numberFindings,
  parseReview,
  renderReview,
  reviewSchema,
} from '../../harness/artifacts/review.ts';

const VERDICTS = ['CLEARED', 'VETOED', 'CHANGES_REQUESTED'] as const;
const parse = (yaml, body = 'Why.') => parseReview(`---\n${yaml}\n---\n${body}\n`, VERDICTS);
const withFinding = (...keys) =>
  ['verdict: VETOED\nfindings:\n  - severity: High\n    claim: Bad', ...keys].join('\n    ');
const reviewOf = (...findings) => ({
  verdict: 'VETOED',
  body: '',
  findings: findings.map((finding) => ({ severity: 'high', ...finding })),
});

describe('parseReview', () => {
  it('reads every field and ignores harmless keys', () => {
    const finding = withFinding('file: a.ts', 'line: 4', 'Fix: Mend', 'repro: false', 'id: F1');
    expect(parse(`request: r\ncomment: hi\ntask: T1\ncommit: 0012345\n${finding}`)).toStrictEqual({
      verdict: 'VETOED',
      task: 'T1',
      commit: '0012345',
      findings: [{ id: 'F1', severity: 'high', claim: 'Bad', file: 'a.ts', line: 4, fix: 'Mend', repro: 'false' }],
      body: 'Why.',
    });
  });

  it.each(['', 'findings:', 'findings: []', 'findings: null', 'findings: None'])('reads %j as no findings', (yaml) => {
    expect(parse(`verdict: changes requested\n${yaml}`)).toMatchObject({ verdict: 'CHANGES_REQUESTED', findings: [] });
  });

  it.each([
    [['file: src/a.ts:41']],
    [['file: ./src/a.ts:41:7']],
    [['file: src/a.ts#L41-L45']],
    [['file: ./src/a.ts', 'line: 41-45']],
    [["file: '`src/a.ts`'", 'line: L41', 'repro: n/a', 'fix:']],
  ])('understands the location %j', (keys) => {
    expect(parse(withFinding(...keys)).findings).toStrictEqual([
      { severity: 'high', claim: 'Bad', file: 'src/a.ts', line: 41 },
    ]);
  });

  it.each([
    ['findings: []', /"verdict" is missing/],
    ['verdict: NOT CLEARED', /Line 2: "verdict" is "NOT CLEARED".*CLEARED, VETOED/],
    ['verdict: [CLEARED, VETOED]', /exactly one of/],
    ['verdict: VETOED\nVerdict: CLEARED', /given twice/],
    ['verdcit: CLEARED', /"verdcit".*Write "verdict"/],
    ['verdict: CLEARED\nfinding: Bad', /Line 3: "finding".*Write "findings"/],
    ['verdict: CLEARED\nconcerns:\n  - claim: Bad', /outside "findings"/],
    ['verdict: CLEARED\nfindings:\nseverity: high', /outside "findings"/],
    ['verdict: CLEARED\nfindings: It leaks', /"findings" is "It leaks".*a list/],
    ['verdict: CLEARED\nfindings:\n  - It leaks', /Line 4: entry 1 of "findings".*"severity:"/],
    ['verdict: VETOED\nfindings:\n  - severity: severe', /"severe".*blocker.*\n.*"claim" is missing/],
    [withFinding('rerpo: x'), /Line 6: "rerpo".*Write "repro"/],
    [withFinding('path: x'), /Use only severity, claim/],
    [withFinding('line: 0'), /"line" is "0".*line number/],
  ])('refuses %j', (yaml, message) => {
    expect(() => parse(yaml)).toThrow(MalformedError);
    expect(() => parse(yaml)).toThrow(message);
  });

  it('refuses a second verdict or stray findings in the body, unless fenced', () => {
    expect(() => parse('verdict: CLEARED', '---\nverdict: VETOED\n---')).toThrow(/Line 5: a second verdict/);
    expect(() => parse('verdict: CLEARED', 'findings:\n  - severity: high')).toThrow(/would not count/);
    expect(parse('verdict: CLEARED', '**Verdict:** cleared\n```\nverdict: VETOED\n```').verdict).toBe('CLEARED');
  });

  it('refuses prose with no front matter', () => {
    expect(() => parseReview('CLEARED', VERDICTS)).toThrow(/does not start with front matter/);
  });
});

it.each(['a: b # c', 'one\n---\nverdict: CLEARED', '! grep "x" *', '007', 'null', '`a` and `b`'])(
  'renderReview round-trips %j',
  (text) => {
    const review = {
      ...reviewOf({ id: 'F1', claim: text, file: 'a b.ts', line: 3, fix: text, repro: text }),
      commit: '1234e56',
      task: '1.10',
      body: 'One\n\n---\n\nTwo',
    };
    expect(parseReview(renderReview(review), VERDICTS)).toStrictEqual(review);
  },
);

it('reviewSchema converts to a described tool input', () => {
  const { properties, required } = z.toJSONSchema(reviewSchema(VERDICTS));
  expect(required).toEqual(['verdict', 'findings']);
  expect(properties.verdict.enum).toEqual(VERDICTS);
  expect(properties.findings.items.properties.repro.description).toMatch(/non-zero/);
});

describe('numberFindings', () => {
  const earlier = reviewOf({ id: 'F1', claim: 'a' }, { id: 'F3', claim: 'b' }).findings;
  it.each([
    ['repeats by id or claim', [{ id: 'f3', claim: 'reworded' }, { claim: 'a' }], ['F3', 'F1'], 3],
    [
      'invented and closed ids',
      [
        { id: 'F9', claim: 'x' },
        { id: 'F2', claim: 'y' },
      ],
      ['F4', 'F5'],
      5,
    ],
    [
      'an id given twice',
      [
        { id: 'F1', claim: 'x' },
        { id: 'F1', claim: 'y' },
      ],
      ['F1', 'F4'],
      4,
    ],
    ['a claim whose id is cited later', [{ claim: 'a' }, { id: 'F1', claim: 'x' }], ['F4', 'F1'], 4],
  ])('handles %s', (_, findings, ids, issued) => {
    const result = numberFindings(reviewOf(...findings), earlier, 3);
    expect(result.review.findings.map(({ id }) => id)).toEqual(ids);
    expect(result.issued).toBe(issued);
  });
});

it('citedCommits finds each cited hash once, and no ordinary word', () => {
  const review = {
    ...reviewOf({ claim: 'Since Commit `abc1234` it fails' }),
    commit: '0012345',
    body: 'See commits abc1234, deadbeef and 1111111..2222222. The commit defaced it. The colour is ffffff00.',
  };
  expect(citedCommits(review)).toEqual(['0012345', 'abc1234', 'deadbeef', '1111111', '2222222']);
});

it('refuses a repro of two commands that YAML would join, and takes one that is only wrapped', () => {
  const read = (repro) =>
    parseReview(`---\nverdict: VETOED\nfindings:\n  - severity: high\n    claim: No\n    repro: ${repro}\n---\n`, [
      'VETOED',
    ]).findings[0].repro;
  expect(() => read('echo start\n      false')).toThrow(/join the lines of this repro/);
  expect(read('node try.js\n      --expired')).toBe('node try.js --expired');
  expect(read('cd lib &&\n      node try.js')).toBe('cd lib && node try.js');
});
