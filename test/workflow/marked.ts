import { expect } from 'vitest';

/** Expects one problem in `marked`, at the place of its ‸. */
export function expectProblem(problemsIn, marked, message) {
  const before = marked.slice(0, marked.indexOf('‸')).split('\n');
  const place = { line: before.length, column: before.at(-1).length + 1 };
  expect(problemsIn(marked.replace('‸', ''))).toMatchObject([{ ...place, message: expect.stringContaining(message) }]);
}
