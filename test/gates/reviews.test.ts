import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { HIGH, inTurn, MEDIUM, review, reviewText } from '../support/project.ts';
import { expectEnding, HOSTILE, makeGateProject } from './support.ts';

const BLOCKER = { severity: 'blocker', claim: `${HOSTILE}\nand more` };
const LOW = { severity: 'low', claim: 'A high blocker, it is not' };
const GHOST = { ...LOW, file: 'ghost.txt' };

test.each([
  ['crucible-pre-verdict', 'CLEARED', [MEDIUM], 'passed', '', 1],
  ['crucible-pre-verdict', 'CLEARED', [LOW, HIGH], 'refused', 'is CLEARED, but a finding is high', 0],
  ['crucible-pre-verdict', 'CLEARED', [GHOST], 'refused', 'ghost.txt', 0],
  ['crucible-pre-verdict', 'CONDITIONAL', [MEDIUM], 'passed', '', 0],
  ['crucible-pre-verdict', 'CONDITIONAL', [LOW], 'refused', 'no finding is medium', 0],
  ['crucible-pre-verdict', 'CONDITIONAL', [MEDIUM, BLOCKER], 'refused', 'give the verdict VETOED', 0],
  ['crucible-pre-verdict', 'VETOED', [BLOCKER], 'passed', '', 0],
  ['crucible-pre-verdict', 'VETOED', [MEDIUM], 'refused', 'no finding is high', 0],
  ['crucible-pre-skeptic', 'CLEARED', [], 'cleared', 'rerun: 1 of 1 tests passed', 1],
  ['crucible-pre-skeptic', 'CLEARED', [HIGH], 'refused', 'a finding is high', 0],
  ['crucible-pre-skeptic', 'CONDITIONAL', [], 'refused', 'no finding is medium', 0],
  ['crucible-pre-skeptic', 'VETOED', [BLOCKER], 'vetoed', `F1 (blocker) ${HOSTILE} and more`, 0],
  ['auditor-pre-request', 'SATISFIED', [MEDIUM], 'satisfied', 'F1 (medium)', 0],
  ['auditor-pre-request', 'SATISFIED', [HIGH], 'refused', 'give the verdict ISSUES', 0],
  ['auditor-pre-request', 'ISSUES', [], 'refused', 'there are no findings', 0],
  ['auditor-pre-request', 'ISSUES', [LOW], 'satisfied', 'F1 (low)', 0],
  ['auditor-pre-request', 'ISSUES', [HIGH, GHOST], 'refused', 'F2 cites ghost.txt', 0],
  ['auditor-verdict', 'APPROVED', [BLOCKER], 'refused', 'give the verdict REJECTED', 0],
  ['auditor-verdict', 'REJECTED', [MEDIUM], 'rejected', 'F1 (medium)', 0],
  ['auditor-verdict', 'REJECTED', [], 'rejected', 'Reasoning.', 0],
])('%s, case %$: %s', async (name, verdict, findings, ending, text, suiteRuns) => {
  const project = makeGateProject();
  expectEnding(await project.gate(name, { artifact: reviewText(verdict, findings) }), ending, text);
  expect(project.suiteRuns()).toBe(suiteRuns);
});

test('a rejection needs more than a low finding', async () => {
  const artifact = reviewText('REJECTED', [LOW]).replace('Reasoning.', '');
  expectEnding(await makeGateProject().gate('auditor-verdict', { artifact }), 'refused', 'no finding above low');
});

test('a red rerun vetoes, whatever the verdict says', async () => {
  const project = makeGateProject({ files: { broken: '' } });
  const result = await project.gate('crucible-pre-skeptic', { artifact: reviewText('CLEARED') });
  expectEnding(result, 'vetoed', 'with 1 failed test');
});

test.each([
  ['crucible-pre-verdict', '$done'],
  ['crucible-pre-skeptic', { cleared: '$done', conditional: '$done', vetoed: '$done' }],
  ['auditor-pre-request', { satisfied: '$done', issues: '$done' }],
  ['auditor-verdict', { approved: '$done', rejected: '$done' }],
])('%s refuses when there is no review', async (gate, next) => {
  const project = makeGateProject();
  project.undeclare(gate);
  const result = await project.workflow({ only: { gate, next } });
  expect(result).toMatchObject({ passed: [], refusals: [expect.stringContaining('The verdict is "".')] });
});

describe('a medium finding sends work back once', () => {
  test('from the Crucible, whose suite runs only for work that goes on', async () => {
    const project = makeGateProject({ agents: { crucible: review('CONDITIONAL', [MEDIUM]) } });
    const next = { cleared: '$done', conditional: 'look', vetoed: '$failed' };
    const gate = ['crucible-pre-verdict', 'crucible-pre-skeptic'];
    const { passed } = await project.workflow({ look: { persona: 'crucible', writes: 'verdict', gate, next } });
    expect(passed).toEqual(['look.conditional', 'look.cleared']);
    expect(project.suiteRuns()).toBe(1);
  });

  test('from the Skeptic, and a new blocking one after that', async () => {
    const skeptic = inTurn(review('ISSUES', [MEDIUM]), review('ISSUES', [HIGH]), review('ISSUES', [MEDIUM]));
    const next = { satisfied: '$done', issues: 'fix' };
    const look = { persona: 'skeptic', writes: 'challenge', gate: 'auditor-pre-request', next };
    const fix = {
      persona: 'forge',
      edits: '**',
      writes: 'briefing',
      gate: 'forge-pre-submit',
      next: { submitted: 'look', blocked: '$failed' },
    };
    const { passed } = await makeGateProject({ agents: { skeptic } }).workflow({ look, fix });
    expect(passed.filter((name) => name.startsWith('look'))).toEqual(['look.issues', 'look.issues', 'look.satisfied']);
  });
});

describe('citations', () => {
  const ODD = `-it's "é" $(x) [a]*.txt`;
  function changedProject() {
    const project = makeGateProject({ files: { 'gone.txt': 'a\nb\n', 'src/a.txt': 'a\n', 'src/b.txt': 'b\n' } });
    project.git('rm', '--quiet', 'gone.txt');
    project.commit({ [ODD]: 'a\nno last newline', 'latin.txt': Buffer.from('\xe9\n\xff\n', 'latin1') });
    return project;
  }
  const audit = (project, findings, extra) =>
    project.gate('auditor-verdict', { artifact: reviewText('APPROVED', findings, extra), tasks: '- [ ] T1 Title\n' });

  test('real ones pass: odd names, last lines, a deleted file, a folder, a submodule, a commit', async () => {
    const project = changedProject();
    const head = project.git('rev-parse', 'HEAD');
    project.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},module`);
    project.git('-c', 'user.name=T', '-c', 'user.email=t@localhost', 'commit', '--quiet', '--amend', '--no-edit');
    const places = [[ODD, 2], ['./app.txt', 3], ['latin.txt', 2], ['gone.txt', 2], ['src/'], ['module']];
    const findings = places.map(([file, line]) => ({ ...LOW, file, line }));
    expectEnding(await audit(project, findings, { task: 'T1', commit: head.slice(0, 8) }), 'approved', 'F6 (low)');
  });

  test.each([
    [{ file: 'app.txt', line: 4 }, 'the file has 3 lines'],
    [{ file: 'gone.txt', line: Number.MAX_SAFE_INTEGER }, 'the file has 2 lines'],
    [{ file: 'src', line: 1 }, 'that is a folder'],
    [{ line: 1 }, 'of no file'],
    [{ file: '*.txt' }, 'does not exist'],
    [{ file: 'app.txt..HEAD' }, 'does not exist'],
    [{ file: '../notes.json', line: 1 }, 'does not exist'],
    [{ file: HOSTILE }, `cites ${HOSTILE}, which does not exist`],
  ])('%j is refused', async (place, text) => {
    expectEnding(await audit(changedProject(), [{ ...LOW, ...place }]), 'refused', text);
  });

  test('an absolute path is refused', async () => {
    const project = makeGateProject();
    const result = await audit(project, [{ ...LOW, file: join(project.repo, 'app.txt') }]);
    expectEnding(result, 'refused', 'from the top of the repository');
  });

  test.each([
    [[], { task: 'T2' }, 'is of task T2'],
    [[], { commit: HOSTILE }, `cites commit ${HOSTILE}, which`],
    [[{ ...LOW, claim: 'Since commit 1234abcd it fails' }], {}, 'cites commit 1234abcd'],
  ])('%j with %j is refused', async (findings, extra, text) => {
    expectEnding(await audit(makeGateProject(), findings, extra), 'refused', text);
  });

  test('100 long findings are all checked, and the first is still shown', async () => {
    const project = makeGateProject();
    const findings = Array.from({ length: 100 }, (_, at) => ({ ...HIGH, claim: `${at} ${'long '.repeat(300)}` }));
    const rejected = (all) => project.gate('auditor-verdict', { artifact: reviewText('REJECTED', all) });
    expectEnding(await rejected(findings), 'rejected', 'F1 (high) 0 long');
    expectEnding(await rejected([...findings, GHOST]), 'refused', 'F101 cites ghost.txt');
  });
});
