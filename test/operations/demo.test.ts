import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';

test('the demo shows a false "done" refused, a veto repaired, an audit, and verify passing', async () => {
  const { exitCode, all } = await makeProject().df('demo');
  expect(all).toMatch(
    /scripted.*refused by forge-pre-submit.*vetoed.*crucible: cleared.*auditor: approved.*verify passed/s,
  );
  expect(exitCode).toBe(0);
});
