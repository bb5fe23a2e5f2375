import { expect, it } from 'vitest';
import { taskListProblems } from '../../harness/artifacts/task-graph.ts';

const problemsOf = (rows) => taskListProblems(rows.map(([id, ...needs], index) => ({ id, needs, line: index + 1 })));

it.each([
  ['a diamond', [['A', 'B', 'C'], ['B', 'D'], ['C', 'D'], ['D']], []],
  ['no tasks', [], [/no tasks/]],
  ['a duplicate', [['A'], ['A']], [/Line 2: .*A is already used on line 1/]],
  ['an unknown need', [['T1'], ['T2', 't1']], [/Line 2: T2 needs t1.*nearest id is T1/]],
  [
    'two cycles',
    [
      ['X', 'A'],
      ['A', 'B'],
      ['B', 'A'],
      ['C', 'C'],
    ],
    [/Line 2: .* A → B → A,/, /Line 4: .* C → C,/],
  ],
])('judges %s', (_, rows, expected) => {
  expect(problemsOf(rows)).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});

it('follows a chain of 10,000 tasks, and reports its tangle once and briefly', () => {
  const chain = Array.from({ length: 10_000 }, (_, n) => [`T${n}`, `T${n + 1}`]);
  expect(problemsOf([...chain, ['T10000']])).toEqual([]);
  expect(problemsOf([...chain.map((row) => [...row, 'T0']), ['T10000']])).toEqual([
    expect.stringMatching(/T0 → T1 .{0,40} T9999 → T0,/),
  ]);
});
