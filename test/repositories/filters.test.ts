import { spawnSync } from 'node:child_process';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { BUILD, briefing, inTurn, makeProject } from '../support/project.ts';
import { githubToken } from '../support/secrets.ts';
import { cycle, further, furtherTest, shell } from './support.ts';

const lfsTest = test.skipIf(spawnSync('git', ['lfs', 'version']).status !== 0);
const LFS = `git lfs install --local; git lfs track '*.bin'; echo large >old.bin; echo other >kept.bin; commit`;

lfsTest('with Git LFS, tests see the content, and large files land as pointers with their objects', async () => {
  const forge = `echo x >kept.bin; git checkout -q kept.bin; cat kept.bin >"$SCRATCH/restored"
    git status --porcelain >>"$SCRATCH/restored"; echo larger >>old.bin; echo fresh >new.bin\n${briefing()}`;
  const project = makeProject({ agents: { forge } });
  project.configure({ verify: [...project.settings.verify, { run: 'grep -qx large old.bin; ! grep -q oid *.bin' }] });
  shell(project, LFS);
  await cycle(project);
  expect(project.read(`${project.home}/restored`)).toBe('other\n');
  expect(project.git('diff', '--name-only', 'HEAD~')).toBe('new.bin\nold.bin');
  expect(project.git('show', 'HEAD:new.bin')).toContain('oid sha256:');
  expect([project.read('old.bin'), project.read('new.bin')]).toEqual(['large\nlarger\n', 'fresh\n']);
  expect(shell(project, 'git lfs fsck')).toContain('OK');
});

furtherTest('a secret in a large file is found', async () => {
  const forge = inTurn(`printf 'one\\n%s' ${githubToken()} >new.bin\n${briefing()}`, briefing('blocked'));
  const project = makeProject({ agents: { forge } });
  shell(project, LFS);
  await project.df('run', 'Goal');
  expect(project.seen('forge-T1-2', 'refusal.md')).toContain('adds a secret at new.bin:2');
});

lfsTest('a large file that was never fetched is named up front, and is not fetched', async () => {
  const asked = [];
  const server = createServer((request, response) => response.writeHead(asked.push(request.url) && 404).end());
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close());
  const project = makeProject({ line: { verify: [{ run: 'grep -q oid old.bin' }] } });
  shell(project, `${LFS}; git config lfs.url http://127.0.0.1:${server.address().port}; rm -r .git/lfs/objects`);
  expect(await project.json('run', 'Goal')).toMatchObject({ exitCode: 2, error: expect.stringContaining('old.bin') });
  project.git('config', 'lfs.fetchexclude', 'kept.bin, old.bin');
  expect((await project.json('check')).ok).toBe(true);
  expect([asked, project.calls()]).toEqual([[], []]);
});

// Like an encrypting filter, this one never gives the same bytes twice.
const SALTED = `git config filter.salt.clean 'echo $$; base64'; git config filter.salt.smudge 'sed 1d | base64 -d'
echo '*.key filter=salt' >.gitattributes; echo plain | tee a.key b.key >c.key`;
const AGAINST_ATTRIBUTES = `printf 'a\\r\\nb\\r\\n' >dos.txt; printf 'a\\r\\nb\\n' >mixed.bat; commit
printf '*.txt text\\n*.bat text eol=crlf\\n' >>.gitattributes; git add .gitattributes; git commit -qm Attributes`;

furtherTest(
  'filters and line ends make no change that nobody made, and a real one is stored as git would',
  async () => {
    const forge = `touch -t 200101010000 *; git show HEAD:b.key >b.key; echo more >>c.key; printf 'x\\r\\n' >new.bat\n${briefing()}`;
    const project = makeProject({ agents: { forge } });
    project.configure({ verify: [...project.settings.verify, { run: 'grep -qx plain a.key' }] });
    shell(project, `${SALTED}; ${AGAINST_ATTRIBUTES}; git config core.autocrlf true; git switch -qc other`);
    project.configure({ base: 'main' });
    await cycle(project);
    expect(project.git('diff', '--name-only', 'main~', 'main')).toBe('c.key\nnew.bat');
    expect(shell(project, 'git show main:c.key | sed 1d | base64 -d; git show main:new.bat | wc -c | xargs')).toBe(
      'plain\nmore\n2',
    );
  },
);

for (const [name, script] of further([
  ['set up to skip its files', `${LFS}; git lfs install --local --skip-smudge`],
  ['with a store elsewhere', `git config lfs.storage "$HOME/store"; ${LFS}`],
]))
  test(`Git LFS ${name} still gives tests the content`, async () => {
    const project = makeProject({ agents: { forge: `grep -qx large old.bin || exit\n${BUILD}` } });
    shell(project, script);
    await cycle(project);
  });
