import { expect, it } from 'vitest';
import { parseBriefing } from '../../harness/artifacts/briefing.ts';

it('reads a briefing in any letter case', () => {
  expect(parseBriefing('---\nrequest: r1\nStatus: DONE # or blocked\ntask: 1.10\n---\nAdded it.\n')).toStrictEqual({
    status: 'done',
    task: '1.10',
    body: 'Added it.',
  });
  expect(parseBriefing('---\nstatus: blocked\n---\nNo key.')).toStrictEqual({ status: 'blocked', body: 'No key.' });
});

it.each([
  ['All done!', /does not start with front matter.*done, blocked/],
  ['---\nstatus: complete\n---', /Line 2: "status" is "complete".*done, blocked/],
  ['---\nstauts: done\n---', /"status" is missing/],
  ['---\nstatus: blocked\n---\n \n', /no reason follows/],
])('refuses %j', (text, message) => {
  expect(() => parseBriefing(text)).toThrow(message);
});
