import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { remove } from '../../harness/system/files.ts';
import { CLI } from '../support/project.ts';
import { hasSandbox } from '../support/sandbox.ts';
import { archiveOf, PLACE, placed } from './place.mjs';

const VERSIONS = readdirSync(import.meta.dirname)
  .filter((name) => name.endsWith('.tar.br'))
  .map((name) => basename(name, '.tar.br'));

function unpack(version) {
  const home = mkdtempSync(join(tmpdir(), 'dark-factory-test-'));
  onTestFinished(() => remove(home));
  const input = brotliDecompressSync(readFileSync(archiveOf(version)));
  execFileSync('tar', ['--extract', '--no-same-owner'], { cwd: home, input });
  const { df, git } = placed(home, CLI);
  git('init', '--quiet', '--initial-branch=main');
  git('fetch', '--quiet', '--update-head-ok', '../project.bundle', 'refs/*:refs/*');
  git('reset', '--quiet', '--hard');
  return { home, df, git, runs: JSON.parse(readFileSync(join(home, 'runs.json'), 'utf8')) };
}

// A failure here is a user's run that an upgrade would break. Mend the program, and never the archive.
test.skipIf(!hasSandbox).each(VERSIONS)(
  'the runs that %s stored open, verify and finish',
  (version) => {
    const { home, df, git, runs } = unpack(version);
    expect(df('status', '--all').runs.reverse()).toMatchObject(runs.map(({ run, state }) => ({ run, state })));
    for (const { run, records, changed } of runs) {
      expect(df('log', run).events).toHaveLength(records);
      expect(df('diff', run).diff).toBe(changed);
      expect(df('verify', run)).toMatchObject({ ok: true, problems: [], warnings: [], records });
    }

    for (const { run, file, reply, finish } of runs.filter(({ finish }) => finish)) {
      if (reply) {
        const [{ request, answerIn }] = df('status', run).waiting;
        writeFileSync(join(answerIn.replace(PLACE, home), 'answer.md'), `---\nrequest: ${request}\n${reply}\n---\n`);
      }
      const last = finish.map((words) => df(...words, run)).at(-1);
      expect(last.state, last.stderr).toBe('done');
      // Delivery verifies the run first.
      expect(df('deliver', run)).toMatchObject({ exitCode: 0 });
      expect(git('ls-files', file)).toBe(file);
    }
    expect(git('ls-files', 'half.txt')).toBe('half.txt');
    expect(df('clean').kept[0]).toMatchObject({ what: '2-failed T1', why: 'work that did not land' });
  },
  180_000,
);
