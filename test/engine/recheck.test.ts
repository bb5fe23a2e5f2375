import { appendFileSync, renameSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { KeyStore } from '../../harness/ledger/key-store.ts';
import { newKey, rewrite, unsigned } from '../ledger/support.ts';
import { makeProject } from '../support/project.ts';

test('verify sees through a ledger that was rewritten whole, and a lost key locks nobody out', async () => {
  const project = makeProject();
  const { branch } = await project.json('run', 'Goal');
  const tip = project.git('rev-parse', branch);
  const entries = project.entries();
  const folder = project.state('runs/1');
  const store = new KeyStore(project.state('../signing'));
  const key = store.open();
  const problems = async (...args) => (await project.json('verify', ...args)).problems.join('\n');

  rewrite(folder, unsigned(entries));
  expect(await problems()).toContain('not the one that commit');

  rewrite(folder, unsigned(entries.slice(0, 3)));
  project.git('branch', '--force', branch, 'main');
  expect(await problems()).toContain('the run that began there was signed');
  expect((await project.json('resume')).error).toContain('the run that began there was signed');
  project.git('branch', '--force', branch, tip);

  const other = newKey();
  rewrite(folder, [...entries.slice(0, -1), { ...entries.at(-1), signer: other.id }], other);
  expect(await problems()).toContain(`signed by the key ${other.id.slice(0, 16)}, of which`);

  // Even with the key, a move that the workflow does not allow is found.
  const skipping = (entry) => (entry.receipt?.step === 'crucible' ? { ...entry, to: 'land' } : entry);
  rewrite(folder, entries.map(skipping), key);
  expect(await problems()).toContain('"cleared" does not lead to land');

  rewrite(folder, entries, key);
  appendFileSync(project.state('runs/1/ledger.jsonl'), '{"entry":');
  expect(await problems()).toContain('part of a record');
  project.git('update-ref', '-d', 'refs/notes/dark-factory');
  await project.df('resume');
  expect(await problems()).toBe('');

  const saved = `${project.home}/old.pub`;
  renameSync(store.publicPath(key.id), saved);
  rmSync(store.folder, { recursive: true });
  expect(await problems('--key', saved)).toBe('');
  expect(await project.json('deliver')).toMatchObject({
    delivered: tip,
    stderr: expect.stringContaining(`was signed by the key ${key.id.slice(0, 16)}`),
  });
  expect(await project.json('verify')).toMatchObject({
    ok: true,
    signedBy: store.open().id,
    warnings: [expect.stringContaining(`Records 1 to ${entries.length} were signed by the key`)],
  });
  expect(project.git('notes', '--ref', 'dark-factory', 'show', branch).split('\n')).toHaveLength(2);
});
