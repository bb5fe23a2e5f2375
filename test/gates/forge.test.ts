import { describe, expect, test } from 'vitest';
import { briefing, inTurn } from '../support/project.ts';
import { BLOCKED, DONE, expectEnding, HOSTILE, makeGateProject } from './support.ts';

const MARKERS = `${'<'.repeat(7)} ${'a'.repeat(40)}\nours\n=======\ntheirs\n${'>'.repeat(7)} ${'b'.repeat(40)}\n`;

describe('forge-pre-submit', () => {
  const GATE = 'forge-pre-submit';
  const tasks = '- [ ] T1 Title\n  - check: test -f new.txt\n';
  const doneFor = (id) => `---\nstatus: done\ntask: ${id}\n---\n`;

  test.each([
    ['a green change', { 'new.txt': '' }, doneFor('T1'), 'submitted', '1 of 1 tests passed'],
    ['blocked, with no change', {}, `${BLOCKED}${HOSTILE}`, 'blocked', `The API is gone.\n${HOSTILE}`],
    ['done, with no change', {}, DONE, 'refused', 'no file has changed'],
    ['another task', { 'new.txt': '' }, doneFor('T2'), 'refused', 'is for task T2'],
    ['a failing test', { 'new.txt': '', broken: '' }, DONE, 'refused', 'nothing is broken'],
    ['a failing check', { 'other.txt': '' }, DONE, 'refused', 'check `test -f new.txt` exited 1'],
    ['markers', { 'new.txt': '', '-é *.txt': MARKERS }, DONE, 'refused', 'markers remain in: -é *.txt\n'],
    ['markers in a "binary"', { 'new.txt': MARKERS, '.gitattributes': '* binary' }, DONE, 'refused', 'markers remain'],
  ])('with %s', async (_, changes, artifact, ending, text) => {
    const project = makeGateProject();
    project.commit(changes);
    expectEnding(await project.gate(GATE, { artifact, tasks }), ending, text);
  });

  test('markers that were there before may be removed, moved or left', async () => {
    const files = { 'fixed.txt': MARKERS, 'moved.txt': `moved\n${MARKERS}`, 'left.txt': MARKERS };
    const project = makeGateProject({ files });
    project.git('mv', 'moved.txt', 'elsewhere.txt');
    project.commit({ 'fixed.txt': 'ours\n', 'left.txt': `${MARKERS}more\n` });
    expectEnding(await project.gate(GATE, { artifact: DONE }), 'submitted');
  });

  test('long evidence does not push the reason out of a refusal', async () => {
    const verify = [1, 2, 3, 4].map((number) => ({ run: `seq 5000; exit ${number}` }));
    const project = makeGateProject({ line: { verify } });
    project.commit({ 'new.txt': '' });
    expectEnding(await project.gate(GATE, { artifact: DONE }), 'refused', 'On a clean checkout, verify');
  });

  const step = { persona: 'forge', edits: 'src', gate: GATE, next: { submitted: '$done', blocked: '$failed' } };

  test('a change outside `edits` is refused until it is undone', async () => {
    const stray = `mkdir src; touch src/ok; for n in $(seq 400); do touch "$(printf 'out%0200d' "$n")"; done`;
    const project = makeGateProject({ agents: { forge: `${inTurn(stray, 'rm out*')}${briefing()}` } });
    const { passed, refusals } = await project.workflow({ forge: { ...step, writes: 'briefing' } });
    expect(refusals).toEqual([expect.stringMatching(/^These paths changed and may not: out0+1 out/)]);
    expect(project.seen('forge--2', 'refusal.md')).toContain('Needed: changes only within "src"');
    expect(passed).toEqual(['forge.submitted']);
  });

  test('a step with no briefing parks', async () => {
    const project = makeGateProject({ agents: { forge: 'mkdir src; touch src/ok' } });
    project.undeclare('forge-pre-submit');
    const result = await project.workflow({ forge: step });
    expect(result).toMatchObject({ state: 'parked', reason: expect.stringContaining('writes: briefing'), passed: [] });
  });
});

test.each([
  ['both limits met exactly', 'files=2 lines=4', DONE, 'passed', ''],
  ['a file too many', 'files=1 lines=4', DONE, 'refused', 'piv-standard'],
  ['a line too many', 'files=2 lines=3', DONE, 'refused', 'files 2, lines 4'],
  ['a blocked briefing', 'files=0 lines=0', BLOCKED, 'passed', ''],
  ['a limit missing', 'files=2', DONE, 'broken', 'whole number'],
  ['a limit that is no number', 'files=2 lines=many', DONE, 'broken', 'whole number'],
])('hotfix-size with %s', async (_, limits, artifact, ending, text) => {
  const project = makeGateProject();
  project.commit({ 'app.txt': 'one\n2\nthree\n', 'a\nname': 'a\nb\n' });
  expectEnding(await project.gate('hotfix-size', { artifact, args: ['--with', ...limits.split(' ')] }), ending, text);
});

test.each([
  ['a plain task', '- [ ] T1 Title [skip-skeptic]\n', 'passed', ''],
  ['a task to audit', '- [ ] T1 Title [audit]\n', 'refused', '--workflow piv-standard'],
  ['no task', undefined, 'broken', '--tasks FILE'],
])('hotfix-admit with %s', async (_, tasks, ending, text) => {
  expectEnding(await makeGateProject().gate('hotfix-admit', { tasks }), ending, text);
});
