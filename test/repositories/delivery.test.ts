import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { briefing, makeProject } from '../support/project.ts';
import { further, furtherTest, shell } from './support.ts';

const CHANGES = `echo theirs >app.txt; mkdir new; echo theirs >new/file.txt\n${briefing()}`;

async function finished(line = {}) {
  const project = makeProject({ agents: { forge: CHANGES }, line });
  const { branch } = await project.json('run', '--tasks', project.write(`${project.home}/t.md`, '- [ ] T1 Change\n'));
  return { project, tip: project.git('rev-parse', branch) };
}

furtherTest('no kind of uncommitted work is overwritten, in whichever worktree has the base', async () => {
  const { project, tip } = await finished();
  const start = shell(project, 'git switch -q --detach; git worktree add -q ../linked main; git rev-parse main');
  const inLinked = (script) => shell(project, `cd ../linked; ${script}`);
  const everything = () => inLinked('git ls-files -s; find . -type f -exec cksum {} + | sort');
  const ignored = 'echo new >../excludes; git config core.excludesFile "$HOME/excludes"';
  for (const work of [
    'echo mine >app.txt; git add app.txt; git show HEAD:app.txt >app.txt',
    'rm app.txt',
    `${ignored}; mkdir new; echo mine >new/file.txt`,
    'mkdir new; echo mine >new/file.txt',
    `${ignored}; echo mine >new`,
    `${ignored}; mkdir -p new/file.txt; echo mine >new/file.txt/inside`,
    'mkdir new; echo mine >new/file.txt; git add -N new',
    'git update-index --assume-unchanged app.txt; echo mine >app.txt',
    'git update-index --skip-worktree app.txt; echo mine >app.txt',
    'git config merge.autoStash true; echo mine >>app.txt',
    'git merge -q --no-commit --no-ff $(git commit-tree -p HEAD -m Side HEAD^{tree})',
    'touch "$(git rev-parse --git-dir)/index.lock"',
    'touch "$(git rev-parse --git-common-dir)/refs/heads/main.lock"',
  ]) {
    inLinked(work);
    const before = everything();
    expect(await project.json('deliver'), work).toMatchObject({
      exitCode: 1,
      error: expect.stringContaining('Nothing was merged'),
    });
    expect([everything(), project.git('rev-parse', 'main')], work).toEqual([before, start]);
    const locks = shell(project, "find .git -name '*.lock' -print -delete");
    expect(Boolean(locks), work).toBe(work.includes('.lock'));
    shell(project, 'git worktree remove -f ../linked; rm -f ../excludes; git worktree add -q ../linked main');
  }
  expect(await project.json('deliver')).toMatchObject({ exitCode: 0, delivered: tip });
  expect(inLinked('cat app.txt; git status --porcelain')).toBe('theirs');
});

furtherTest(
  'a base that moves during its check is checked again, and a merge that was refused is not checked twice',
  async () => {
    const { project } = await finished({
      sandbox: 'none',
      verify: [{ run: 'echo >>"$SCRATCH/suites"; [ ! -e "$SCRATCH/move" ] || (cd "$SCRATCH"/my*; . ../move)' }],
    });
    project.commit({ first: '' });
    project.write(
      `${project.home}/move`,
      'rm ../move; touch second; git add second; git -c user.name=T -c user.email=t@t commit -qm Second; git gc -q --prune=now',
    );
    project.write('app.txt', 'mine\n');
    const before = project.suiteRuns();
    expect((await project.json('deliver')).error).toContain('app.txt');
    shell(project, 'git checkout -q app.txt; git gc -q --prune=now');
    expect((await project.json('deliver')).error).toBeUndefined();
    expect(project.suiteRuns() - before).toBe(2);
    expect(project.filesOn('main')).toEqual(['app.txt', 'first', 'new/file.txt', 'second', 'suite.sh']);
    expect(await project.json('verify')).toMatchObject({ ok: true });
    expect(project.git('for-each-ref', 'refs/dark-factory')).toBe('');
  },
);

test.each([
  ['deliver', true],
  ...further([
    ['resume', true],
    ['deliver', false],
  ]),
])('%s records a merge that a crash left unrecorded (the base had moved: %s)', async (verb, hasMoved) => {
  const { project } = await finished();
  if (hasMoved) project.commit({ first: '' });
  // This git kills the engine as soon as it has merged.
  const real = shell(project, 'type -P git');
  const bin = join(project.home, 'bin');
  fs.chmodSync(
    project.write(join(bin, 'git'), `#!/bin/sh\n${real} "$@" || exit\ncase "$*" in *--ff-only*) kill -9 $PPID; esac\n`),
    0o755,
  );
  const { PATH } = project.env;
  project.env.PATH = `${bin}:${PATH}`;
  expect((await project.df('deliver')).signal).toBe('SIGKILL');
  project.env.PATH = PATH;
  const [merged, suites] = [project.git('rev-parse', 'main'), project.suiteRuns()];
  const later = project.commit({ later: '' });

  expect(await project.json(verb)).toMatchObject({ exitCode: 0, delivered: merged });
  expect([project.git('rev-parse', 'main'), project.suiteRuns()]).toEqual([later, suites]);
  expect(project.entries().at(-1).merge?.tests.passed).toBe(hasMoved ? 1 : undefined);
  expect(await project.json('verify')).toMatchObject({ ok: true });
  const key = project.write(`${project.home}/key`, (await project.df('key')).stdout);
  const range = `${merged}~..${merged}`;
  expect(await project.json('verify', '--range', range, '--key', key)).toMatchObject({ ok: true });
});

test.each([
  [3, 2],
  ...further([
    [8, 1],
    [8, 2],
  ]),
])(
  '%i runs from %i lines start and deliver at once, and each lands',
  async (count, lines) => {
    const forge = `echo x >"$DF_TASK.txt"\n${briefing()}`;
    const project = makeProject({ agents: { forge }, line: { deliver: 'auto' } });
    project.write('second/line.yaml', stringify(project.settings));
    const ids = Array.from({ length: count }, (_, at) => `T${at + 1}`);
    const lineOf = (at) => ['--line', ['.factory', 'second'][at % lines]];
    const reports = await Promise.all(
      ids.map((id, at) =>
        project.json('run', '--tasks', project.write(`${project.home}/${id}/t.md`, `- [ ] ${id} Add\n`), ...lineOf(at)),
      ),
    );
    for (const [at, report] of reports.entries()) {
      expect(report, report.reason ?? report.error).toMatchObject({ exitCode: 0, delivered: expect.any(String) });
      expect(await project.json('verify', report.run, ...lineOf(at))).toMatchObject({ ok: true });
    }
    expect(project.filesOn('main')).toEqual(expect.arrayContaining(ids.map((id) => `${id}.txt`)));
    expect(project.git('status', '--porcelain', '--untracked-files=no')).toBe('');
  },
  300_000,
);
