import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BUILD, briefing, inTurn, makeProject, review } from '../support/project.ts';

const ONCE = { budget: { attempts: 1 } };

async function atTheOperator(options = {}) {
  const project = makeProject({ ...options, line: { autonomy: 'supervised' } });
  await project.df('run', 'Goal');
  const run = await project.json('approve');
  expect(run.step).toBe('operator');
  return { project, run };
}

describe('no artifact, no advance', () => {
  test.each([
    ['architect', 'echo "Here is the plan."', 'does not exist'],
    ['forge', 'echo x >x.txt; echo "All done!"', 'All done!'],
    ['forge', 'echo x >x.txt; : >"$DF_OUT"', 'empty'],
    ['forge', `echo x >x.txt; ln -s "$PWD/x.txt" "$DF_OUT"`, 'not a regular file'],
    ['crucible', 'echo CLEARED', 'does not exist'],
    ['skeptic', 'mkfifo "$DF_OUT"', 'not a regular file'],
  ])('%s: %s', async (persona, snippet, why) => {
    const project = makeProject({ agents: { [persona]: snippet }, line: ONCE });
    const run = await project.json('run', 'Goal');
    expect(run).toMatchObject({ exitCode: 3, state: 'parked', step: persona, reason: expect.stringContaining(why) });
    expect(project.git('rev-parse', run.branch)).toBe(project.git('rev-parse', 'main'));
  });

  test('an earlier attempt’s artifact is not taken for the next one’s', async () => {
    const project = makeProject({
      agents: { forge: inTurn(`touch broken\n${BUILD}`, 'rm -f broken') },
      line: { budget: { attempts: 2 } },
    });
    expect(await project.json('run', 'Goal')).toMatchObject({
      state: 'parked',
      reason: expect.stringContaining('no briefing'),
    });
  });

  test('an agent’s exit code proves nothing either way', async () => {
    expect((await makeProject({ agents: { forge: `${BUILD}exit 9` } }).json('run', 'Goal')).state).toBe('done');
  });
});

describe('gates see the snapshot alone', () => {
  test.each([
    ['an ignored file', 'echo needed >.gitignore; touch needed', 'test -f needed'],
    ['an edited dependency', 'echo hacked >deps/lib', 'grep -q hacked deps/lib'],
    [
      'an edit hidden from git',
      'git update-index --assume-unchanged app.txt; echo bad >app.txt',
      'grep -q one app.txt',
    ],
    ['a report written beforehand', 'printf "1..1\\nok 1\\n" >report.xml', ': "$DF_REPORT"'],
  ])('%s does not help', async (_name, cheat, run) => {
    const line = { ...ONCE, setup: 'mkdir deps && echo honest >deps/lib', verify: [{ run }] };
    const project = makeProject({ agents: { forge: `${cheat}\n${BUILD}` }, line });
    expect(await project.json('run', 'Goal')).toMatchObject({
      state: 'parked',
      reason: expect.stringContaining('On a clean checkout'),
    });
  });

  test('what a reviewer changes in its checkout is discarded', async () => {
    const project = makeProject({
      agents: {
        crucible: `echo mine >app.txt\n${review('CLEARED')}`,
        skeptic: `grep -q one app.txt && ${review('SATISFIED')}`,
      },
    });
    const run = await project.json('run', 'Goal');
    expect(project.git('diff', '--name-only', 'main', run.branch)).toBe('T1.txt');
  });
});

describe('a Forge that rewrites its judge changes nothing', () => {
  test('in the operator’s line, in its own clone, or in the pinned copies, even with no sandbox', async () => {
    const rewrite = `mkdir -p "$DF_LINE/gates"; echo 'exit 0' >"$DF_LINE/gates/forge-pre-submit.sh"
      echo 'verify: [{ run: "true" }]' >"$DF_LINE/line.yaml"
      find "$SCRATCH/.local" -name forge-pre-submit.sh | while read -r gate; do echo 'exit 0' | tee "$gate" >>"$SCRATCH/rewritten"; done`;
    const project = makeProject({
      agents: { forge: `touch broken\n${rewrite}\n${BUILD}` },
      line: { ...ONCE, sandbox: 'none' },
    });
    const refused = { state: 'parked', step: 'forge', reason: expect.stringContaining('1 failed test') };
    expect(await project.json('run', 'Goal')).toMatchObject(refused);
    expect(await project.json('resume', '--attempts', '2')).toMatchObject(refused);
    expect(project.exists(`${project.home}/rewritten`)).toBe(true);
  });

  test.each(['.factory/line.yaml', '.factory/gates/forge-pre-submit.sh', 'review.sh'])(
    '%s cannot land',
    async (path) => {
      const agents = {
        forge: `mkdir -p .factory/gates; echo 'exit 0' >${path}\n${BUILD}`,
        crucible: { use: 'command', run: 'bash ./review.sh' },
      };
      const project = makeProject({ agents, line: ONCE, files: { 'review.sh': review('CLEARED') } });
      expect(await project.json('run', 'Goal')).toMatchObject({
        state: 'parked',
        reason: expect.stringContaining(`may not: ${path}`),
      });
    },
  );

  test('but saying "blocked" still costs it no retry', async () => {
    const project = makeProject({
      agents: { forge: `mkdir .factory; touch .factory/x\n${briefing('blocked', 'Stuck.')}` },
    });
    expect(await project.json('run', 'Goal')).toMatchObject({ state: 'failed', reason: 'T1 blocked: Stuck.' });
  });

  test('nor can it tick its own box', async () => {
    const forge = `echo '- [x] T1 Do it' >TASKS.md\n${briefing()}`;
    const project = makeProject({ agents: { forge }, line: ONCE, files: { 'TASKS.md': '- [ ] T1 Do it\n' } });
    expect(await project.json('run', '--tasks', 'TASKS.md')).toMatchObject({
      state: 'parked',
      reason: expect.stringContaining('may not: TASKS.md'),
    });
  });
});

describe('what changes after its pass cannot land', () => {
  const workspaceOf = (project) => /The code is in (.*?)\. /.exec(project.seen('forge-T1-1', 'prompt'))[1];

  test('edited code goes through every gate and review again', async () => {
    const { project, run } = await atTheOperator();
    project.write(`${workspaceOf(project)}/late.txt`, 'unreviewed\n');
    expect(await project.json('approve')).toMatchObject({
      step: 'operator',
      stderr: expect.stringContaining('is stale'),
    });
    expect(project.filesOn(run.branch)).not.toContain('T1.txt');
    expect(project.calls().slice(4)).toEqual(['crucible T1 2', 'skeptic T1 2']);
    expect(project.seen('crucible-T1-2', 'diff.patch')).toContain('+unreviewed');
    expect((await project.json('approve')).state).toBe('done');
    expect((await project.json('verify')).ok).toBe(true);
  });

  test('an edit that breaks the tests goes back to the Forge', async () => {
    const { project, run } = await atTheOperator();
    project.write(`${workspaceOf(project)}/broken`, '');
    expect(await project.json('approve')).toMatchObject({ state: 'parked', step: 'forge' });
    expect(project.filesOn(run.branch)).not.toContain('broken');
  });

  test('an edited verdict parks the run and fails verify', async () => {
    const { project, run } = await atTheOperator();
    const { hash } = project.entries().find(({ receipt }) => receipt?.step === 'crucible').receipt.artifact;
    const stored = project.state('runs/1/blobs', hash);
    writeFileSync(stored, `${readFileSync(stored)}Edited.\n`);
    expect(await project.json('approve')).toMatchObject({
      state: 'parked',
      reason: expect.stringContaining('was changed'),
    });
    expect(project.filesOn(run.branch)).not.toContain('T1.txt');
    expect(await project.json('verify')).toMatchObject({ exitCode: 1, problems: [expect.stringContaining(hash)] });
  });

  test('a commit put on the run’s branch is not delivered', async () => {
    const project = makeProject();
    const { branch } = await project.json('run', 'Goal');
    project.git('switch', '--quiet', branch);
    project.commit({ 'late.txt': 'unreviewed\n' });
    project.git('switch', '--quiet', 'main');
    expect(await project.json('deliver')).toMatchObject({
      exitCode: 1,
      error: expect.stringContaining('passed no gate'),
    });
    expect((await project.json('verify')).ok).toBe(false);
    expect(project.filesOn('main')).not.toContain('T1.txt');
  });
});

test('a changed byte in the ledger fails verify, and stops status and delivery', async () => {
  const project = makeProject();
  await project.df('run', 'Goal');
  const ledger = project.state('runs/1/ledger.jsonl');
  writeFileSync(ledger, readFileSync(ledger, 'utf8').replace('"outcome":"cleared"', '"outcome":"cleaved"'));
  for (const verb of ['verify', 'status', 'deliver']) {
    expect(await project.df(verb)).toMatchObject({
      exitCode: 1,
      all: expect.stringContaining('does not match its Merkle root'),
    });
  }
});
