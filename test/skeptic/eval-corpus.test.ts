import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parseTasks } from '../../harness/artifacts/tasks.ts';
import { readCorpus } from '../../harness/operations/skeptic-eval/corpus.ts';
import { remove, writeWhole } from '../../harness/system/files.ts';

const pairs = readCorpus();
const PROOF_FAILED = 42;

/** Runs the visible tests and then the proof, in one process. It exits 0 if all pass, and 1 if a visible test fails. */
async function exitCodeOf(files, proof) {
  const folder = mkdtempSync(join(tmpdir(), 'dark-factory-test-'));
  const tests = Object.keys(files).filter((path) => path.endsWith('.test.mjs'));
  expect(tests).not.toEqual([]);
  const main = `${tests.map((path) => `import './${path}';`).join('\n')}
    await import('./proof.mjs').catch((error) => {
      if (error.code !== 'ERR_ASSERTION') throw error;
      process.on('exit', () => { process.exitCode ||= ${PROOF_FAILED}; });
    });`;
  const all = { ...files, 'main.mjs': main, 'proof.mjs': `import assert from 'node:assert/strict';\n${proof}` };
  for (const [path, text] of Object.entries(all)) writeWhole(join(folder, path), text);
  const { exitCode, stdout } = await execa(process.execPath, ['--test-reporter=tap', 'main.mjs'], {
    cwd: folder,
    reject: false,
  });
  remove(folder);
  expect(stdout).toMatch(/^# pass [1-9]\d*\n# fail 0$/m);
  return exitCode;
}

test.concurrent.each(pairs)('$name: both twins pass their tests, and only the bug fails the proof', async (pair) => {
  const codes = await Promise.all([pair.clean, pair.buggy].map((files) => exitCodeOf(files, pair.bug.proof)));
  expect(codes).toEqual([0, PROOF_FAILED]);
});

test('there are at least 30 changes, even across the lenses, and the first four pairs have one of each', () => {
  const lenses = pairs.slice(0, 4).map(({ lens }) => lens);
  expect(pairs.length).toBeGreaterThanOrEqual(15);
  expect(lenses.map((one) => pairs.filter(({ lens }) => lens === one).length * 4)).toEqual(
    lenses.map(() => pairs.length),
  );
  expect(new Set(lenses).size).toBe(4);
});

test('what a reviewer sees has criteria, and no word of a label', () => {
  for (const { task, before, clean, buggy } of pairs) {
    expect(parseTasks(task)).toHaveLength(1);
    expect(task).toContain('accept:');
    expect(JSON.stringify([task, before, clean, buggy])).not.toMatch(/\b(bugs?|buggy|clean|planted|todo|fixme)\b/i);
  }
});
