import { expect, it } from 'vitest';
import { parseBriefing } from '../../harness/artifacts/briefing.ts';
import { formatOf } from '../../harness/artifacts/formats.ts';
import { splitFrontMatter } from '../../harness/artifacts/front-matter.ts';
import { parseReview } from '../../harness/artifacts/review.ts';
import { parseTasks } from '../../harness/artifacts/tasks.ts';
import { templateFor } from '../../harness/artifacts/template.ts';

it.each(['tasks', 'briefing', 'verdict', 'notes'])('starts the %s template with its request', (name) => {
  expect(templateFor(name, '007')).toMatch(/^---\nrequest: 007\n/);
  expect(splitFrontMatter(templateFor(name, '007')).data.request).toBe('007');
  expect(templateFor(name)).not.toContain('request:');
});

it.each([
  ['verdict', 'CLEARED | CONDITIONAL | VETOED'],
  ['challenge', 'SATISFIED | ISSUES'],
  ['audit', 'APPROVED | REJECTED'],
  ['review', 'APPROVED | CHANGES_REQUESTED'],
  ['security-review', 'APPROVED | CHANGES_REQUESTED'],
])('has a %s template that parses only once it is filled in', (name, choices) => {
  const { verdicts } = formatOf(name);
  expect(() => parseReview(templateFor(name), verdicts)).toThrow(`"verdict" is "<${choices}>"`);
  const filled = templateFor(name)
    .replace(/<(\w+) \|.*?>/g, '$1')
    .replace(/<.*>/g, '7');
  expect(parseReview(filled, verdicts).findings).toEqual([
    { id: '7', severity: 'blocker', claim: '7', file: '7', line: 7, fix: '7', repro: '7' },
  ]);
});

it('has briefing and task templates that parse only once they are filled in', () => {
  expect(() => parseBriefing(templateFor('briefing'))).toThrow(/"status" is "</);
  expect(parseBriefing(templateFor('briefing').replace(/<done.*?>/, 'done')).status).toBe('done');
  expect(() => parseTasks(templateFor('tasks'))).toThrow(/"priority" is "</);
  expect(parseTasks(templateFor('tasks').replace(/<(?!!).*>/g, '7'))).toMatchObject([
    { id: 'T1', flags: [], accept: ['7'], check: ['7'], needs: ['7'], files: ['7'], priority: 7 },
  ]);
});

it.each(['goal', 'preview', 'constructor'])('treats %s as text', (name) => {
  expect(formatOf(name)).toEqual({ kind: 'text' });
});
