import { describe, expect, test } from 'vitest';
import { BUILD, HIGH, inTurn, makeProject, review } from '../support/project.ts';

const FIXED = { ...HIGH, repro: 'test -f fixed' };
const PASSING = { ...HIGH, repro: 'test -f app.txt' };
const FIX = `touch fixed\n${BUILD}`;
const disputing = (id) => `${BUILD}sed -i.bak 's/^status: done/&\\\ndispute: ${id}/' "$DF_OUT"\n`;
const callsTo = (project, persona) => project.calls().filter((call) => call.startsWith(persona)).length;
const refusals = (project) =>
  project.entries().flatMap(({ type, summary }) => (type === 'step.refused' ? summary : []));

describe('a repro that fails', () => {
  test.each([
    ['crucible', 'VETOED', 'CLEARED', 'verdict.md'],
    ['skeptic', 'ISSUES', 'SATISFIED', 'challenge.md'],
    ['auditor', 'REJECTED', 'APPROVED', 'audit.md'],
  ])("confirms the %s's finding, and no attempt gets past it unfixed", async (persona, against, inFavour, file) => {
    const project = makeProject({
      agents: { forge: inTurn(BUILD, BUILD, FIX), [persona]: inTurn(review(against, [FIXED]), review(inFavour)) },
      files: { 'TASKS.md': '- [ ] T1 Add a file [audit]\n' },
    });
    expect(await project.json('run', '--tasks', 'TASKS.md')).toMatchObject({ state: 'done' });
    expect(project.seen('forge-T1-2', file)).toContain('proof: confirmed');
    expect(project.seen('forge-T1-2', 'checks.md')).toContain('test -f fixed');
    expect(refusals(project)).toEqual([expect.stringMatching(/repro of F1 `test -f fixed` exited 1[\s\S]*dispute/)]);
    expect([callsTo(project, 'forge'), callsTo(project, persona)]).toEqual([3, 2]);
    expect((await project.json('verify')).problems).toEqual([]);
  });

  test('blocks at medium whatever the verdict, and never at low', async () => {
    const findings = [
      { ...FIXED, severity: 'medium' },
      { severity: 'low', claim: 'A nit', repro: 'false' },
    ];
    const crucible = inTurn(review('CLEARED', findings), review('CLEARED', findings.slice(1)));
    const project = makeProject({ agents: { forge: inTurn(BUILD, FIX), crucible } });
    expect(await project.json('run', 'A goal')).toMatchObject({ state: 'done' });
    expect(callsTo(project, 'forge')).toBe(2);
  });

  test('stays open when its review is written again without it', async () => {
    const crucible = inTurn(review('VETOED', [FIXED, { ...PASSING, claim: 'Another' }]), review('CLEARED'));
    const project = makeProject({ agents: { forge: inTurn(BUILD, FIX), crucible } });
    expect(await project.json('run', 'A goal')).toMatchObject({ state: 'done' });
    expect(project.seen('forge-T1-2', 'verdict.md')).toMatch(/CLEARED[\s\S]*id: F1[\s\S]*proof: confirmed/);
  });

  test('cannot be got past by breaking it', async () => {
    const project = makeProject({
      agents: {
        forge: inTurn(BUILD, `rm try.sh\n${BUILD}`),
        crucible: review('VETOED', [{ ...HIGH, repro: './try.sh' }]),
      },
      line: { budget: { attempts: 2 } },
    });
    project.commit({ 'try.sh': '#!/bin/sh\nexit 1\n' });
    project.git('update-index', '--chmod=+x', 'try.sh');
    project.commit();
    expect((await project.json('run', 'A goal')).reason).toContain('repro of F1 `./try.sh` no longer runs');
  });

  test('runs on a clean checkout, and leaves nothing for the next one or for the tests', async () => {
    const litter = (claim) => ({ ...HIGH, claim, repro: `test ! -e broken && touch broken # ${claim}` });
    const project = makeProject({ agents: { skeptic: review('ISSUES', [litter('One'), litter('Two')]) } });
    expect(await project.json('run', 'A goal')).toMatchObject({ state: 'done' });
    expect(project.entries().find(({ proofs }) => proofs).proofs).toEqual({ F1: 'refuted', F2: 'refuted' });
  });
});

describe('a repro', () => {
  test("has a home with the user's toolchains and none of their logins", async () => {
    const repro = 'test -e ~/.cargo/config && test ! -e ~/.netrc';
    const project = makeProject({ agents: { skeptic: review('ISSUES', [{ ...HIGH, repro }]) } });
    for (const path of ['.cargo/config', '.netrc']) project.write(`${project.home}/${path}`, '');
    await project.df('run', 'A goal');
    expect(project.entries().find(({ proofs }) => proofs).proofs).toEqual({ F1: 'refuted' });
    expect(project.exists(`${project.home}/.cargo/config`)).toBe(true);
  });

  test('that harms what setup installed has it installed again', async () => {
    const project = makeProject({
      agents: { crucible: review('CLEARED', [{ severity: 'note', claim: 'Unused', repro: 'rm deps/lib' }]) },
      files: { '.gitignore': 'deps\n' },
      line: { setup: 'mkdir deps; touch deps/lib deps/more', verify: 'test -f deps/lib' },
    });
    expect(await project.json('run', 'A goal')).toMatchObject({ state: 'done' });
    expect(callsTo(project, 'forge')).toBe(1);
  });

  test("that names its reviewer's checkout is run on the code on trial", async () => {
    const veto = `${review('VETOED', [{ ...HIGH, repro: 'cd HERE && test -f fixed' }])}sed -i.bak "s|HERE|$PWD|" "$DF_OUT"`;
    const project = makeProject({ agents: { forge: inTurn(BUILD, FIX), crucible: inTurn(veto, review('CLEARED')) } });
    expect(await project.json('run', 'A goal')).toMatchObject({ state: 'done' });
    expect(project.seen('forge-T1-2', 'checks.md')).toContain('cd . && test -f fixed');
  });

  test('still binds after a remark under the same id is dismissed', async () => {
    const skeptic = inTurn(review('ISSUES', [FIXED]), review('ISSUES', [{ ...HIGH, id: 'F1' }]));
    const project = makeProject({
      agents: { forge: inTurn(BUILD, FIX, `rm -f fixed\n${BUILD}`), skeptic },
      line: { autonomy: 'supervised', budget: { attempts: 3 } },
    });
    for (const words of [['run', 'A goal'], ['approve'], ['approve']]) await project.df(...words);
    expect((await project.json('reject', '--why', 'Again')).reason).toContain('repro of F1 `test -f fixed` exited 1');
  });
});

describe('a disputed repro', () => {
  const trapped = (...later) =>
    makeProject({
      agents: { forge: inTurn(BUILD, disputing('f1'), ...later), crucible: review('VETOED', [FIXED]) },
    });

  test('goes to the operator even on a dark line, who can dismiss it for good and on the record', async () => {
    const project = trapped();
    const waiting = await project.json('run', 'A goal');
    expect(waiting).toMatchObject({ state: 'waiting', step: 'forge', exitCode: 3 });
    expect(waiting.reason).toMatch(/disputes a finding: Did it\.\n {2}F1 \(high, confirmed\).*\n.*test -f fixed/);
    expect((await project.df('next')).stdout).toContain('dispute: f1');
    const { state, branch } = await project.json('approve');
    expect(state).toBe('done');
    expect(callsTo(project, 'forge')).toBe(2);
    expect(project.seen('crucible-T1-2', 'verdict.md')).toContain('The operator has dismissed F1');
    expect(project.git('log', '-1', branch)).toContain('Factory-Dismissed: F1 It is wrong');
    expect((await project.json('verify')).problems).toEqual([]);
  });

  test('frees a Forge that called itself blocked by it', async () => {
    const stuck = `printf -- '---\\nstatus: blocked\\ndispute: [F1]\\n---\\nIt cannot pass.' >"$DF_OUT"`;
    const project = makeProject({
      agents: { forge: inTurn(BUILD, stuck, BUILD), crucible: review('VETOED', [FIXED]) },
    });
    expect((await project.json('run', 'A goal')).reason).toContain('It cannot pass.');
    expect(await project.json('approve')).toMatchObject({ state: 'done' });
  });

  test("of the Auditor's goes back to the Auditor, and not to the Forge, once it is dismissed", async () => {
    const rejection = review('REJECTED', [FIXED]);
    const project = makeProject({
      agents: { forge: inTurn(BUILD, disputing('F1')), auditor: inTurn(rejection, rejection, review('APPROVED')) },
      files: { 'TASKS.md': '- [ ] T1 Add a file [audit]\n' },
    });
    await project.df('run', '--tasks', 'TASKS.md');
    expect(await project.json('approve')).toMatchObject({ state: 'done' });
    expect([callsTo(project, 'forge'), callsTo(project, 'auditor')]).toEqual([2, 3]);
  });

  test('still binds if the operator upholds it', async () => {
    const project = trapped(FIX);
    await project.df('run', 'A goal');
    project.play('crucible', review('CLEARED'));
    expect(await project.json('reject', '--why', 'The file is needed')).toMatchObject({ state: 'done' });
    expect(project.seen('forge-T1-3', 'refusal.md')).toContain('The operator upheld F1: The file is needed');
  });
});

describe('a repro that passes', () => {
  test("is recorded, and the Skeptic's finding does not block", async () => {
    const project = makeProject({ agents: { skeptic: review('ISSUES', [{ ...PASSING, proof: 'confirmed' }]) } });
    const { state, artifacts } = await project.json('run', 'A goal');
    expect(state).toBe('done');
    expect(project.calls()).toEqual(['architect 1', 'forge T1 1', 'crucible T1 1', 'skeptic T1 1']);
    expect(project.read(`${artifacts}/T1/challenge.md`)).toContain('proof: refuted');
  });

  test('has another reviewer asked to correct it, with its own review in hand and the same id', async () => {
    const corrected = review('VETOED', [{ ...FIXED, id: 'F1', claim: 'It is wrong, put another way' }]);
    const crucible = inTurn(review('VETOED', [PASSING]), corrected, review('CLEARED'));
    const project = makeProject({ agents: { forge: inTurn(BUILD, FIX), crucible } });
    expect(await project.json('run', 'A goal')).toMatchObject({ state: 'done' });
    expect(project.seen('crucible-T1-2', 'refusal.md')).toMatch(/withdraw[\s\S]*Your review read[\s\S]*proof: refuted/);
    expect(project.seen('forge-T1-2', 'verdict.md')).toMatch(/id: F1[\s\S]*proof: confirmed/);
  });

  test('is asked about only once: a veto that is kept goes to the operator', async () => {
    const project = makeProject({
      agents: { crucible: review('VETOED', [PASSING, { severity: 'low', claim: 'A nit' }]) },
    });
    expect((await project.json('run', 'A goal')).reason).toContain('a veto that its own repro refutes');
    expect(await project.json('approve')).toMatchObject({ state: 'done' });
    expect([callsTo(project, 'forge'), callsTo(project, 'crucible'), project.suiteRuns()]).toEqual([1, 2, 3]);
  });
});

describe('an unproven finding', () => {
  test('is all that a broken repro makes, so it does not become a check', async () => {
    const repros = ['no-such-command 2>/dev/null || exit 1', 'if then', 'sleep 30'];
    const findings = repros.map((repro) => ({ ...HIGH, claim: repro, repro }));
    const crucible = inTurn(review('VETOED', findings), review('CLEARED'));
    const project = makeProject({ agents: { crucible }, line: { repro_timeout: '700ms' } });
    expect(await project.json('run', 'A goal')).toMatchObject({ state: 'done' });
    expect(project.seen('forge-T1-2', 'verdict.md').match(/proof: unproven\n.*\s*The repro is broken/g)).toHaveLength(
      3,
    );
    expect(refusals(project)).toEqual([]);
  });

  test("of the Skeptic's goes to the Forge once, then to the operator", async () => {
    const project = makeProject({ agents: { skeptic: review('ISSUES', [HIGH]) } });
    expect(await project.json('run', 'A goal')).toMatchObject({ state: 'waiting', step: 'skeptic' });
    expect(callsTo(project, 'forge')).toBe(2);
    expect(await project.json('reject', '--why', 'It has a point')).toMatchObject({ state: 'waiting' });
    expect(project.seen('forge-T1-3', 'rejection.md')).toBe('It has a point\n');
    expect(await project.json('approve')).toMatchObject({ state: 'done' });
    expect([callsTo(project, 'forge'), callsTo(project, 'skeptic')]).toEqual([3, 3]);
  });

  test('that is new in every round reaches the operator in the third', async () => {
    const rounds = ['One', 'Two', 'Three'].map((claim) => review('ISSUES', [{ ...HIGH, claim }]));
    const project = makeProject({ agents: { skeptic: inTurn(...rounds) } });
    expect((await project.json('run', 'A goal')).reason).toContain('F3 (high, unproven) Three');
  });
});
