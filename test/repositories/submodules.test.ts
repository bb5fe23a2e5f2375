import { expect, test } from 'vitest';
import { BUILD, briefing, inTurn, makeProject, review } from '../support/project.ts';
import { cycle, further, furtherTest, shell } from './support.ts';

// The libraries' own repositories are then removed, so nothing can be fetched.
const LIBRARIES = `cd ..; git init -q inner; cd inner; echo deep >deep.txt; commit
cd ..; git init -q library; cd library; echo v1 >lib.txt; echo '*.o' >.gitignore; git submodule -q add ../inner inner; commit
git tag v1; echo v2 >lib.txt; commit; git tag v2; cd ../my*
git submodule -q add --name named "$HOME/library" 'vendor/lib é'; git -C vendor/lib* checkout -q v1
git config -f .gitmodules submodule.named.ignore all; git add -f vendor/lib*; commit; git submodule -q update --init --recursive`;
const OFFLINE = 'rm -rf ../library ../inner';
const LOOK =
  'echo "$DF_PERSONA" $(cat vendor/*/lib.txt vendor/*/inner/deep.txt) $(git status --porcelain) >>"$SCRATCH/saw"';
const FETCH = 'git -c protocol.file.allow=always submodule update --init --recursive';

function withSubmodules({ agents = {}, line = {}, after = OFFLINE } = {}) {
  const project = makeProject({ agents, line });
  project.configure({ verify: [...project.settings.verify, { run: `DF_PERSONA=gate; ${LOOK}` }] });
  shell(project, `${LIBRARIES}\n${after}`);
  return { ...project, saw: () => [...new Set(project.read(`${project.home}/saw`).trim().split('\n'))].sort() };
}

test("everyone sees the recorded commits, offline, whatever the operator's copy holds now", async () => {
  const project = withSubmodules({
    agents: { forge: `${LOOK}\n${BUILD}`, crucible: `${LOOK}\n${review('CLEARED')}` },
    line: { setup: 'git submodule update --init --recursive; touch "vendor/lib é/built.o"' },
    after: `${OFFLINE}; cd vendor/lib*; git checkout -q v2; echo mine >lib.txt`,
  });
  project.configure({
    verify: [...project.settings.verify, { run: 'test -e vendor/*/built.o; echo x >>vendor/lib*/lib.txt' }],
  });
  await cycle(project);
  expect(project.saw()).toEqual(['crucible v1 deep', 'forge v1 deep', 'gate v1 deep']);
  expect(project.read('vendor/lib é/lib.txt')).toBe('mine\n');
});

test('an edit or a commit inside one is sent back, and a move to a published commit lands', async () => {
  const forge = inTurn(
    `echo patched >"vendor/lib é/inner/deep.txt"\n${BUILD}`,
    `cd vendor/lib*; git -C inner checkout -q .; git commit -qm Mine --allow-empty\n${briefing()}`,
    `git -C vendor/lib* checkout -q v2\n${briefing()}`,
  );
  const project = withSubmodules({ agents: { forge } });
  const { stderr } = await cycle(project);
  expect(project.seen('forge-T1-2', 'refusal.md')).toMatch(/vendor\/lib é\/inner\/deep.txt \(a submodule's/);
  expect(project.seen('forge-T1-3', 'refusal.md')).toMatch(/vendor\/lib é \(a submodule's/);
  expect(project.seen('crucible-T1-1', 'diff.patch')).toContain('+Subproject commit');
  expect(project.saw()).toEqual(['gate v1 deep', 'gate v2 deep']);
  expect(shell(project, 'git rev-parse "main:vendor/lib é"')).toBe(shell(project, 'git -C vendor/lib* rev-parse v2'));
  expect(stderr).toContain('git submodule update');
});

test('one that is not initialised is empty and named, and one that is out of date is refused', async () => {
  const project = withSubmodules({ after: 'git submodule -q deinit --all; mv .git/modules ../modules' });
  expect((await project.df('check')).stderr).toContain('vendor/lib é is not checked out here');
  expect(project.saw()).toEqual(['gate']);

  shell(
    project,
    `mv ../modules .git; ${FETCH}; git -C ../library commit -qm v3 --allow-empty
    git update-index --cacheinfo "160000,$(git -C ../library rev-parse HEAD),vendor/lib é"; git commit -qm Bump --allow-empty`,
  );
  const { exitCode, error } = await project.json('run', 'Goal');
  expect([exitCode, project.calls()]).toEqual([2, []]);
  shell(project, error.split('Fetch it: ')[1]);
  expect((await project.json('check')).ok).toBe(true);
  expect(project.saw()).toEqual(['gate', 'gate v2 deep']);
});

furtherTest('init has setup fetch submodules only if the operator lacks one', async () => {
  const project = withSubmodules();
  const setup = async () => (await project.json('init', '--force', '--no-local-model', '--verify', 'true')).setup;
  expect(await setup()).toBeUndefined();
  shell(project, 'git submodule -q deinit --all; rm -rf .git/modules');
  expect(await setup()).toBe('git submodule update --init --recursive');
});

const EDIT_AND_UNDO = inTurn(
  `echo patched >"vendor/lib é/inner/deep.txt"\n${BUILD}`,
  `git -C vendor/lib*/inner checkout -q .\n${briefing()}`,
);

for (const [name, options, check] of further([
  [
    'that setup fetches, as the operator has no copy, still has its edits sent back',
    {
      agents: { forge: EDIT_AND_UNDO },
      line: { setup: FETCH },
      after: 'git submodule -q deinit --all; rm -rf .git/modules',
    },
    (project) => {
      expect(project.seen('forge-T1-2', 'refusal.md')).toContain('inner/deep.txt');
      expect(project.saw()).toEqual(['gate v1 deep']);
    },
  ],
  [
    'that was deinitialised is taken from what git kept',
    { after: `${OFFLINE}; git submodule -q deinit --all` },
    (project) => expect(project.saw()).toEqual(['gate v1']),
  ],
  [
    'can be removed',
    { agents: { forge: `git rm -qf vendor/lib*\n${BUILD}` } },
    (project) => expect(project.saw()).toEqual(['gate', 'gate v1 deep']),
  ],
  [
    'works unconfined',
    { agents: { forge: EDIT_AND_UNDO }, line: { sandbox: 'none' } },
    (project) => expect(project.calls()).toContain('forge T1 2'),
  ],
]))
  test(`a submodule ${name}`, async () => {
    const project = withSubmodules(options);
    await cycle(project);
    check(project);
  });

furtherTest(
  'eight workspaces with submodules are made at once',
  async () => {
    const project = withSubmodules({ agents: { forge: `${LOOK}\n${BUILD}` } });
    const list = Array.from({ length: 8 }, (_, at) => `- [ ] T${at + 1} Add a file\n`).join('');
    const report = await project.json('run', '--tasks', project.write(`${project.home}/t.md`, list), '--jobs', '8');
    expect(report, report.reason).toMatchObject({ state: 'done' });
    expect(project.saw()).toEqual(['forge v1 deep', 'gate v1 deep']);
  },
  300_000,
);

test.each([
  ['a link', 'mkdir -p vendor; ln -s .. "vendor/lib é"'],
  ...further([['a file above it', 'rm -rf vendor; echo file >vendor']]),
])('work in a submodule survives a run that replaces it with %s', async (_, replace) => {
  const project = makeProject({ agents: { forge: `git rm -qf vendor/lib*; ${replace}\n${BUILD}` } });
  shell(project, `${LIBRARIES}\necho mine >"vendor/lib é/lib.txt"`);
  await project.json('run', '--tasks', project.write(`${project.home}/t.md`, '- [ ] T1 Replace it\n'));
  const { error } = await project.json('deliver');
  expect(project.read('vendor/lib é/lib.txt')).toBe('mine\n');

  shell(project, `git -C vendor/lib* checkout -q .; ${error.split('then run: ')[1]}`);
  expect(await project.json('deliver')).toMatchObject({ exitCode: 0, delivered: expect.any(String) });
});

test('a renamed submodule is sent back, and never lands as ordinary files', async () => {
  const forge = inTurn(`git mv vendor/lib* vendor/new\n${BUILD}`, `git mv vendor/new "vendor/lib é"\n${briefing()}`);
  const project = withSubmodules({ agents: { forge } });
  await cycle(project);
  expect(project.seen('forge-T1-2', 'refusal.md')).toContain("vendor/new (a submodule's");
  expect(shell(project, 'git ls-tree main vendor/')).toMatch(/^160000 [^\n]*$/);
});
