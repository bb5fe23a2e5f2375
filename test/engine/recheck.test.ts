import { appendFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MerkleTree } from '../../harness/ledger/merkle.ts';
import { canonicalJson } from '../../harness/ledger/write.ts';
import { makeProject } from '../support/project.ts';

/** Writes a ledger whose every root is right, as a careful forger would. */
function forge(project, entries) {
  const tree = new MerkleTree();
  const records = entries.map((entry) => {
    tree.append(Buffer.from(canonicalJson(entry)));
    return `${canonicalJson({ entry, root: tree.root() })}\n`;
  });
  writeFileSync(project.state('runs/1/ledger.jsonl'), records.join(''));
  writeFileSync(project.state('runs/1/head.json'), JSON.stringify({ size: tree.size, root: tree.root() }));
}

test('verify sees through a ledger that was rewritten whole', async () => {
  const project = makeProject();
  await project.df('run', 'Goal');
  const entries = project.entries();
  const problems = async () => (await project.json('verify')).problems.join('\n');
  forge(project, entries);
  expect(await problems()).toBe('');

  forge(project, [{ ...entries[0], title: 'Another goal' }, ...entries.slice(1)]);
  expect(await problems()).toContain('not the one that commit');

  const skipping = (entry) => (entry.receipt?.step === 'crucible' ? { ...entry, to: 'land' } : entry);
  forge(project, entries.map(skipping));
  expect(await problems()).toContain('"cleared" does not lead to land');

  forge(project, entries);
  appendFileSync(project.state('runs/1/ledger.jsonl'), '{"entry":');
  expect(await problems()).toContain('part of a record');
  await project.df('resume');
  expect(await problems()).toBe('');
});
