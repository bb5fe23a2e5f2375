import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { tryGit } from '../../harness/system/git.ts';
import { BUILD, makeProject, plan } from '../support/project.ts';
import { cycle, further, furtherTest, shell } from './support.ts';

const HOOKS = `mkdir ../hooks; for hook in pre-commit commit-msg post-merge post-checkout post-index-change reference-transaction; do
  printf '#!/bin/sh\\ntouch "$HOME/hooked"; exit 1\\n' >../hooks/$hook; chmod +x ../hooks/$hook; done; cp ../hooks/* .git/hooks`;
const SETTINGS =
  `diff.noprefix=true color.ui=always merge.ff=false merge.verifySignatures=true commit.gpgsign=true gpg.program=false
  log.showSignature=true diff.external=false i18n.commitEncoding=ISO-8859-1 user.useConfigOnly=true feature.manyFiles=true
  status.showUntrackedFiles=no safe.bareRepository=explicit grep.patternType=fixed core.abbrev=40 clean.requireForce=true`
    .split(/\s+/)
    .map((setting) => `git config --global ${setting.replace('=', ' ')}`)
    .join('\n');
const reopened = (make) => `mv "$PWD" ../first; cd ..; ${make}; mv first/.factory 'my projét'`;
const ODD_NAMES = `for name in ' a b ' '"q' '*' '--x' ':(top)' 'b\\s' $'n\\nl' 日本; do echo x >"./$name"; done`;

test('a dirty checkout on a branch called factory, with hooks, odd settings and no identity, works and is untouched', async () => {
  const project = makeProject({ branch: 'factory', agents: { forge: `${ODD_NAMES}\n${BUILD}` } });
  shell(
    project,
    `echo staged >>app.txt; git add app.txt; echo dirty >>app.txt; echo mine >mine; git tag factory
    git config branch.factory.mergeOptions --squash; ${HOOKS}; ${SETTINGS}`,
  );
  const work = () => shell(project, 'git show :app.txt; cat app.txt mine');
  const before = work();
  const { branch } = await cycle(project);
  expect([branch, project.git('rev-parse', 'HEAD')]).toEqual([
    expect.stringMatching(/^factory-run\//),
    project.git('rev-parse', branch),
  ]);
  expect([work(), project.read('n\nl'), project.exists(`${project.home}/hooked`)]).toEqual([before, 'x\n', false]);
  expect(project.seen('crucible-T1-1', 'diff.patch')).toContain('\n+++ b/T1.txt\n');
});

for (const [name, script, line] of further([
  ['has a base with slashes and accents', 'git branch -m "équipe/a=b/été"'],
  ['has a base with a leading dash', 'git update-ref refs/heads/-x HEAD; git symbolic-ref HEAD refs/heads/-x'],
  ['has a base named like a file and a tag', 'git branch -m app.txt; commit; git tag app.txt HEAD~'],
  ['has a base under factory/', 'git branch -m factory/main'],
  ['has hooks elsewhere', `${HOOKS}; git config core.hooksPath ../hooks`],
  ['is detached, with a base named', 'git switch -q --detach', { base: 'main' }],
  ['is rebasing another branch', 'git switch -qc topic; commit; git rebase -x false HEAD~ || true', { base: 'main' }],
  [
    'has a stale index.lock on another branch',
    'git switch -qc topic; touch .git/index.lock .git/packed-refs.lock',
    { base: 'main' },
  ],
  [
    'has its base in a worktree that was deleted',
    'git switch -qc topic; git worktree add -q ../gone main; rm -r ../gone',
    { base: 'main' },
  ],
  ['is a linked worktree', reopened("git -C first worktree add -q '../my projét' -b develop")],
  [
    'is a worktree of a bare one',
    reopened("git clone -q --bare first bare; git -C bare worktree add -q '../my projét' main"),
  ],
  ['has its git folder elsewhere', reopened("git clone -q --separate-git-dir apart first 'my projét'")],
  ['is itself a submodule', reopened("git init -q; git submodule -q add ./first 'my projét'")],
  ['is shallow', `commit; ${reopened(`git clone -q --depth 1 "file://$PWD/first" 'my projét'`)}`],
  ['is sparse', 'mkdir far; touch far/away; commit; git sparse-checkout set --sparse-index .factory'],
  ['uses SHA-256', 'rm -rf .git; git init -q --object-format=sha256; commit'],
]))
  test(`a repository that ${name} works`, async () => {
    const project = makeProject({ line });
    shell(project, script);
    expect((await project.json('check')).ok).toBe(true);
    const { base } = await cycle(project);
    expect(project.filesOn(`refs/heads/${base}`)).toContain('T1.txt');
  });

test.each([
  ['a detached HEAD', 'git switch -q --detach', 'git switch -c NAME'],
  ['no commits', 'rm -rf .git; git init -q', 'commit first'],
])('%s is refused up front, with the fix', async (_, script, fix) => {
  const project = makeProject();
  shell(project, script);
  expect(await project.json('run', 'Goal')).toMatchObject({ exitCode: 2, error: expect.stringContaining(fix) });
  expect(project.calls()).toEqual([]);
});

test("locks that a dead git left on the engine's refs are cleared, and the operator's are not", async () => {
  const project = makeProject();
  const refs = ['heads/factory/1-a', 'dark-factory/1-a/run', 'notes/dark-factory', 'heads/mine'];
  const locks = refs.map((ref) => project.write(`.git/refs/${ref}.lock`, ''));
  for (const lock of locks) fs.utimesSync(lock, 0, 0);
  const moves = await Promise.all(refs.map((ref) => tryGit(project.repo, ['update-ref', `refs/${ref}`, 'HEAD'])));
  expect(moves.map(({ ok }) => ok)).toEqual([true, true, true, false]);
  expect(locks.map(project.exists)).toEqual([false, false, false, true]);
});

furtherTest('a run lands and is attested in spite of such locks', async () => {
  const project = makeProject();
  for (const ref of ['heads/factory/1-build-the-tasks-in-tasks-md', 'notes/dark-factory'])
    fs.utimesSync(project.write(`.git/refs/${ref}.lock`, ''), 0, 0);
  expect((await cycle(project)).run).toMatch(/^1-/);
});

const COLLECT = 'git -C "$SCRATCH"/my* gc -q --prune=now';

furtherTest('garbage collection during every test run takes nothing that a run needs', async () => {
  const forge = `echo "# More." >>suite.sh\n${BUILD}`;
  const project = makeProject({ agents: { forge }, line: { sandbox: 'none' } });
  project.configure({ verify: [...project.settings.verify, { run: COLLECT }] });
  await cycle(project);
});

furtherTest('nor does it take the merge of two tasks that is on trial', async () => {
  const architect = plan('- [ ] T1 One\n  - accept: a\n- [ ] T2 Two\n  - accept: b');
  const project = makeProject({ agents: { architect }, line: { sandbox: 'none' } });
  // Pruning while the other task writes is a race that git itself does not survive.
  const run = `if [ -e T1.txt ] && [ -e T2.txt ]; then ${COLLECT}; fi`;
  project.configure({ verify: [...project.settings.verify, { run }] });
  const report = await project.json('run', 'Goal', '--jobs', '2');
  expect(report, report.reason).toMatchObject({ state: 'done' });
  expect([(await project.json('deliver')).exitCode, (await project.json('verify')).ok]).toEqual([0, true]);
});

furtherTest('a base that is renamed mid-run lets the run finish, and delivery says what to do', async () => {
  const forge = `git -C "$SCRATCH"/my* branch -m trunk; ${COLLECT}\n${BUILD}`;
  const project = makeProject({ agents: { forge }, line: { sandbox: 'none' } });
  expect((await project.json('run', 'Goal')).state).toBe('done');
  expect((await project.json('deliver')).error).toContain('git branch main COMMIT');
  project.git('branch', 'main', 'trunk');
  expect((await project.json('deliver')).exitCode).toBe(0);
});
