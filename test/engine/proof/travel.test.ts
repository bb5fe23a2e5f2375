import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { crypto, dsse } from '@sigstore/core';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { CLI, HIGH, makeProject, ROOT, review } from '../../support/project.ts';

const NOTES = 'refs/notes/dark-factory';

test('what a run landed can be checked in a fresh clone, with nothing but the public key', async () => {
  const project = makeProject({
    agents: { crucible: review('VETOED', [HIGH]) },
    files: { 'TASKS.md': '- [ ] T1 Add a file [audit]\n  - accept: it is there\n' },
    line: { sandbox: 'none', budget: { attempts: 1 } },
  });
  const base = project.git('rev-parse', 'HEAD');
  await project.df('run', '--tasks', 'TASKS.md');
  const { branch } = await project.json('override', '--why', `See ${project.repo}/notes.md\nFactory-Run: 9`);
  const task = project.git('rev-parse', `${branch}~`);
  expect(project.git('log', '-1', '--format=%B', task)).toContain(
    'Factory-Override: crucible: See ./notes.md Factory-Run: 9\n',
  );

  // The notes are a view: delivery writes the very same ones again.
  const note = project.git('notes', '--ref', NOTES, 'show', task);
  project.git('update-ref', '-d', NOTES);
  expect((await project.json('verify')).problems).toHaveLength(2);
  const byHand = project.commit({ 'other.txt': '' }, 'By hand');
  expect(await project.json('deliver')).toMatchObject({ exitCode: 0, push: `git push origin main ${NOTES}` });
  expect(project.git('notes', '--ref', NOTES, 'show', task)).toBe(note);

  const { publicKey, id } = await project.json('key');
  const { payloadType, payload, signatures } = JSON.parse(note);
  const body = Buffer.from(payload, 'base64');
  const sigstoreAccepts = (bytes) =>
    crypto.verify(
      dsse.preAuthEncoding(payloadType, bytes),
      crypto.createPublicKey(publicKey),
      Buffer.from(signatures[0].sig, 'base64'),
    );
  expect([sigstoreAccepts(body), sigstoreAccepts(body.subarray(1)), signatures[0].keyid]).toEqual([true, false, id]);

  expect(String(body)).not.toContain(project.home);
  const { subject, predicate } = JSON.parse(body);
  const gate = createHash('sha256')
    .update(readFileSync(join(ROOT, 'gates/land-verify.sh')))
    .digest('hex');
  expect(subject).toEqual([{ digest: { gitCommit: task, gitTree: project.git('rev-parse', `${task}^{tree}`) } }]);
  expect(predicate).toMatchObject({
    parents: [base],
    task: { id: 'T1' },
    tests: { total: 1, passed: 1 },
    overrides: [{ step: 'crucible' }],
    approvals: expect.arrayContaining([expect.objectContaining({ kind: 'audit', decision: 'approved' })]),
    reviewers: expect.arrayContaining([expect.objectContaining({ step: 'skeptic', family: 'unknown', stale: false })]),
  });
  expect(predicate.receipts.find(({ step }) => step === 'merge')).toMatchObject({
    confinement: 'none',
    gates: { 'gates/land-verify.sh': gate },
  });

  const [clone, home] = ['clone', 'elsewhere'].map((name) => join(project.home, name));
  project.git('clone', '--quiet', '.', clone);
  mkdirSync(home);
  const options = { cwd: clone, env: { PATH: project.env.PATH, HOME: home }, extendEnv: false, reject: false };
  const verify = (...args) => execa(process.execPath, [CLI, 'verify', ...args], options);

  const passed = await verify('--range', `${byHand}..HEAD`, '--key', publicKey);
  expect(passed.stdout).toMatch(
    / task .*\n.* tick .*\n.* merge .*\n\nOVERRIDDEN: crucible: See .*\nUNCONFINED: every step/,
  );
  expect(passed).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('3 commits attested') });
  expect(await verify('--range', `${base}..HEAD`, '--key', publicKey)).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining(`${byHand.slice(0, 12)} unattested`),
  });
  expect((await verify('--range', `${base}..HEAD`)).exitCode).toBe(2);

  const { size, root } = predicate.ledger.head;
  for (const [option, claim] of [
    ['--record', `holds record ${size} (code.landed)`],
    ['--since', `extends ${size}:${root}`],
  ]) {
    const proof = project.write(join(clone, 'proof.json'), (await project.df('prove', option, task)).stdout);
    expect(await verify('--proof', proof, '--key', publicKey)).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining(claim),
    });
  }
  expect(readdirSync(home)).toEqual([]);
});
