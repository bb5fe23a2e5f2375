import { expect, test } from 'vitest';
import { describeWaiting, waitingAt } from '../../harness/operations/waiting.ts';

test('a task that waits for an inbox says whether it is held, and why', () => {
  const question = { kind: 'inbox', persona: 'auditor', request: '1', path: 'a.md', answerIn: 'no-such-folder' };
  const reasonWith = (doubts) => waitingAt({ attempt: { question }, scope: { doubts } }).map(describeWaiting)[0];
  expect(reasonWith(['It changed a test.'])).toMatch(/Waiting for the auditor.*is held:\n {2}It changed a test\./s);
  expect(reasonWith([])).not.toContain('held');
});
