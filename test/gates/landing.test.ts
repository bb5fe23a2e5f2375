import { describe, expect, test } from 'vitest';
import { briefing } from '../support/project.ts';
import { expectEnding, HOSTILE, makeGateProject } from './support.ts';

const FORGE = { persona: 'forge', edits: '**', writes: 'briefing', gate: 'any' };
const MERGE = { run: 'merge', gate: 'land-verify', next: { verified: 'commit', clashes: '$failed' } };
const COMMIT = { run: 'commit', gate: 'land-on-branch', next: { landed: '$done' } };

function withForge(forge) {
  const project = makeGateProject({ agents: { forge } });
  project.write('.factory/gates/any.sh', 'true');
  return project;
}

describe('land-pre-merge', () => {
  test('a task with no flag needs no audit', async () => {
    expectEnding(await makeGateProject().gate('land-pre-merge', { tasks: '- [ ] T1 Title\n' }), 'ready');
  });

  test('a flagged task needs an approval of the code as it is now', async () => {
    const project = withForge(`touch new.txt\n${briefing()}`);
    const admit = (next) => ({ gate: 'land-pre-merge', next: { ready: next, unaudited: next } });
    const next = { approved: 'audited', rejected: '$failed' };
    const steps = {
      early: admit('auditor'),
      auditor: { persona: 'auditor', writes: 'audit', gate: 'auditor-verdict', next },
      audited: admit('forge'),
      forge: { ...FORGE, next: 'edited' },
      edited: admit('$done'),
    };
    const { passed } = await project.workflow(steps, { tasks: '- [ ] T1 Title [audit]\n' });
    expect(passed).toEqual(expect.arrayContaining(['early.unaudited', 'audited.ready', 'edited.unaudited']));
  });
});

describe('merge and commit', () => {
  const steps = { forge: { ...FORGE, next: 'merge' }, merge: MERGE, commit: COMMIT };

  test("unverified code is verified, then lands under the task's title and the whole briefing", async () => {
    const body = `${HOSTILE}\n\n# Not a comment\n${'A long line of the briefing.\n'.repeat(6000)}The end.`;
    const project = withForge(`touch new.txt\n${briefing('done', body)}`);
    const title = `--amend it's "é" $(touch ran)`;
    const { branch, passed } = await project.workflow(steps, { tasks: `- [ ] T1 ${title}\n` });
    expect(passed).toEqual(expect.arrayContaining(['merge.verified', 'commit.landed']));
    expect(project.suiteRuns()).toBe(2);
    expect(project.git('log', '-1', '--format=%B', branch).split('\n\nFactory-Run')[0]).toBe(`${title}\n\n${body}`);
    expect(project.filesOn(branch)).toContain('new.txt');
  });

  test('verified code is not run again, and with no task the goal is the subject', async () => {
    const project = withForge(`touch new.txt\n${briefing()}`);
    const forge = { ...FORGE, gate: 'forge-pre-submit', next: { submitted: 'merge', blocked: '$failed' } };
    const { branch } = await project.workflow({ ...steps, forge }, { args: ['Add a file'] });
    expect(project.git('log', '-1', '--format=%s', branch)).toBe('Add a file');
    expect(project.suiteRuns()).toBe(2);
  });

  test('land-on-branch refuses when nothing landed', async () => {
    expectEnding(await makeGateProject().gate('land-on-branch'), 'refused', "not on the run's branch");
  });
});

describe('when other work landed first', () => {
  // The outer change is built, a task lands inside `others`, and only then is the outer change merged.
  async function overtake(ours, theirs, handBack = 'hand-back') {
    const project = withForge(`if [ -z "$DF_TASK" ]; then ${ours}; else ${theirs}; fi
${briefing()}`);
    project.write('.factory/workflows/actions/idle.sh', 'echo Nothing >"$DF_OUT"');
    const result = await project.workflow({
      architect: { persona: 'architect', writes: 'tasks', gate: 'any', next: 'forge' },
      forge: { ...FORGE, next: 'others' },
      others: {
        each: 'tasks',
        steps: { forge: { ...FORGE, next: 'merge' }, merge: MERGE, commit: COMMIT },
        next: 'merge',
      },
      merge: { ...MERGE, next: { verified: '$done', clashes: 'back' } },
      back: { run: handBack, writes: 'conflict', gate: 'land-handed-back', max: 1, next: { conflict: 'show' } },
      show: { ...FORGE, reads: 'conflict', persona: 'auditor', writes: 'audit', edits: [], next: '$done' },
    });
    return { ...result, note: () => project.seen('auditor--1', 'conflict.md'), project };
  }

  test('a conflict is handed back with its paths', async () => {
    const { passed, note, project } = await overtake('echo ours >"-é *.txt"', 'echo theirs >"-é *.txt"');
    expect(passed.slice(-3)).toEqual(['merge.clashes', 'back.conflict', 'show.passed']);
    expect(note()).toContain('keeping what each side meant:\n\n-é *.txt\n');
    expect(project.suiteRuns()).toBe(2);
  });

  test('a clean merge that is red is handed back too', async () => {
    const { passed, note } = await overtake('touch broken', 'touch theirs');
    expect(passed.slice(-3)).toEqual(['merge.clashes', 'back.conflict', 'show.passed']);
    expect(note()).toContain('The merge was clean. Merged with newer work, verify');
  });

  test('land-handed-back refuses work that was not moved', async () => {
    const { refusals } = await overtake('touch broken', 'touch theirs', 'idle');
    expect(refusals).toEqual([
      expect.stringMatching(/^The work still starts from an older commit.\nNeeded: .*\nTo do: /),
    ]);
  });
});
