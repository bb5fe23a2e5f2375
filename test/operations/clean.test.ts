import * as fs from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { briefing, CLI, eventually, makeProject, plan, review } from '../support/project.ts';
import { githubToken } from '../support/secrets.ts';

const SETUP = 'mkdir -p deps; head -c 300000 /dev/urandom >deps/big';
const withDeps = (agents) =>
  makeProject({ agents, files: { '.gitignore': 'deps/\nbuilt/\n' }, line: { setup: SETUP } });
const workspacesOf = (project, { run }) => fs.readdirSync(project.state('workspaces', run));
const codeOf = (project, run) => project.state('workspaces', run.run, workspacesOf(project, run)[0], 'code');
const filesUnder = (folder) => fs.readdirSync(folder, { recursive: true }).sort();
const freedOf = ({ kinds }) => Object.fromEntries(kinds.map(({ kind, freed }) => [kind, freed]));
const HOLD = 'touch "$SCRATCH/held"; until [ -e "$SCRATCH/go" ]; do sleep 0.05; done';

async function held(project, ...words) {
  const child = project.df(...words);
  await eventually(() => project.exists(join(project.home, 'held')));
  return { child };
}

test('a blocked task that changed nothing leaves no workspace, unless its clone holds a stash', async () => {
  const forge = `[ $DF_TASK = T1 ] || { echo mine >app.txt; git stash -q; }\n${briefing('blocked', 'No.')}`;
  const architect = plan('- [ ] T1 One\n  - accept: yes\n- [ ] T2 Two\n  - accept: yes');
  const project = makeProject({ agents: { architect, forge } });
  const run = await project.json('run', 'Goal');
  expect(run.state).toBe('failed');
  expect(workspacesOf(project, run)).toEqual([expect.stringMatching(/^t2-/)]);
  const [{ why, paths }] = (await project.json('clean')).kept;
  expect([why, project.git('ls-remote', paths[0])]).toEqual([
    'commits or stashes in its own clone',
    expect.stringContaining('refs/stash'),
  ]);
});

test('unmerged work sheds its dependencies and stays, until it is discarded', async () => {
  const forge = `echo work >new.txt; mkdir built; echo mine >built/notes; ln -s "$SCRATCH/outside" deps/link
    ln -s "$SCRATCH/outside" vendor\n${briefing('blocked', 'Stuck.')}`;
  const project = withDeps({ forge });
  const outside = project.write(join(project.home, 'outside/node_modules/precious'), 'kept');
  const run = await project.json('run', 'Goal');
  const code = codeOf(project, run);
  const before = filesUnder(project.state('workspaces'));

  const dry = await project.json('clean', '--dry-run');
  expect(filesUnder(project.state('workspaces'))).toEqual(before);
  const real = await project.json('clean');
  expect(freedOf(real)).toEqual(freedOf(dry));
  expect(Math.min(freedOf(real).workspaces, freedOf(real).checkouts)).toBeGreaterThan(300_000);
  expect(fs.readdirSync(code).sort()).toEqual([
    '.git',
    '.gitignore',
    'app.txt',
    'built',
    'new.txt',
    'suite.sh',
    'vendor',
  ]);
  expect(real.kept[0]).toMatchObject({ why: 'work that did not land', see: { command: 'diff 1 --task T1' } });
  expect((await project.json('diff', '1', '--task', 'T1')).diff).toContain('+work');
  expect((await project.json('clean')).freed).toBe(0);

  expect((await project.json('clean', '--discard', '1', '--dry-run')).kept).toMatchObject([{ kind: 'branches' }]);
  expect(project.exists(code)).toBe(true);
  await project.df('clean', '--discard', '1');
  expect([filesUnder(project.state('workspaces')), project.git('for-each-ref', 'refs/dark-factory')]).toEqual([[], '']);
  expect(project.read(outside)).toBe('kept');
  expect(await project.json('verify')).toMatchObject({ ok: true });
});

test('edits that a crash kept from any snapshot outlast an abort and a clean', async () => {
  const project = withDeps({ forge: `echo half >half.txt; echo ${githubToken()}; ${HOLD}` });
  const { child } = await held(project, 'run', 'Goal');
  child.kill('SIGKILL');
  await child;
  const refused = await project.json('clean', '--discard', '1');
  expect(refused).toMatchObject({ exitCode: 1, error: expect.stringContaining('dark-factory abort 1') });
  expect((await project.json('clean')).kept[0].why).toBe('the run is interrupted');
  const run = await project.json('abort');
  const log = filesUnder(project.state('runs/1/logs')).find((name) => name.includes('forge-agent'));
  expect(project.read(project.state('runs/1/logs', log))).toMatch(/^REDACTED_+\n/);
  // As a power cut can leave them.
  project.write(join(codeOf(project, run), '../notes.json'), '');
  const strays = ['r1-t1-auditor-abcdef', 't9-abcdef.trash'].map((name) =>
    project.write(project.state('workspaces', run.run, name, 'code', 'file'), 'left'),
  );

  const [{ why, see }] = (await project.json('clean')).kept;
  expect(why).toBe('edits that were never submitted');
  expect(project.git(...see.git.split(' ').slice(1))).toContain('+half');
  expect(project.read(join(codeOf(project, run), 'half.txt'))).toBe('half\n');
  expect(strays.filter(project.exists)).toEqual([]);
});

test('a live run keeps all that it uses, and one that was cleaned around still resumes and delivers', async () => {
  const project = withDeps({ crucible: `${HOLD}; [ -s deps/big ] || exit\n${review('CLEARED')}` });
  project.configure({ autonomy: 'supervised' });
  await project.df('run', 'Goal');
  const { child } = await held(project, 'approve');
  const live = await project.json('clean');
  expect(live.kept.filter(({ why }) => why === 'in use').map(({ kind }) => kind)).toEqual(
    expect.arrayContaining(['workspaces', 'checkouts', 'caches']),
  );
  project.write(join(project.home, 'go'), '');
  await child;

  expect(freedOf(await project.json('clean'))).toMatchObject({ workspaces: 0, logs: 0 });
  expect(await project.json('approve')).toMatchObject({ state: 'done' });
  expect(project.calls().filter((call) => call.startsWith('crucible'))).toHaveLength(1);
  const records = () => ['verdicts', 'runs/1/blobs', '../signing'].map((name) => filesUnder(project.state(name)));
  const before = records();
  await project.df('clean');
  expect(filesUnder(project.state('runs/1/logs'))).not.toEqual([]);
  expect(await project.json('deliver')).toMatchObject({ exitCode: 0 });
  expect((await project.df('clean')).stdout).toMatch(/^logs .*\n[\s\S]*The branch factory/m);
  expect([filesUnder(project.state('runs/1/logs')), ...records()]).toEqual([[], ...before]);
  expect(await project.json('verify')).toMatchObject({ ok: true });
});

test('a project that was moved is told where its runs are, and clean keeps them', async () => {
  const project = makeProject();
  await project.df('run', 'Goal');
  const state = project.state();
  const moved = join(project.home, 'elsewhere');
  fs.renameSync(project.repo, moved);
  const options = { cwd: moved, env: project.env, extendEnv: false, reject: false };
  const there = (...words) => execa(process.execPath, [CLI, ...words], options);
  for (const words of [['status'], ['deliver'], ['run', 'Next', '--dry-run']])
    expect((await there(...words)).stderr).toContain(`moved or copied from ${project.repo}`);
  const { kept, kinds } = JSON.parse((await there('clean', '--json')).stdout);
  expect(kept).toMatchObject([{ kind: 'stranded', paths: [state] }]);
  expect(freedOf({ kinds }).stranded).toBeGreaterThan(0);
  fs.renameSync(moved, project.repo);
  expect(await project.json('deliver')).toMatchObject({ exitCode: 0 });
});

test('several runs are discarded at once, and a damaged or deleted ledger hides nothing else', async () => {
  const project = makeProject({ agents: { forge: `echo half >half.txt\n${briefing('blocked')}` } });
  for (const goal of ['A', 'B', 'C', 'D']) await project.df('run', goal, '--workflow', 'piv-hotfix');
  project.write(project.state('runs/3/ledger.jsonl'), 'damaged\n');
  fs.rmSync(project.state('runs/4'), { recursive: true });
  const stats = await project.json('stats', '--all');
  expect(stats).toMatchObject({ exitCode: 0, runs: ['1-a', '2-b'], stderr: expect.stringContaining('is damaged') });
  const { kept } = await project.json('clean', '--discard', '1', '--discard', '2');
  expect(kept.filter(({ kind }) => kind === 'workspaces').map(({ what }) => what)).toEqual(['All of run 3', '4-d']);
  expect(fs.readdirSync(project.state('workspaces'))).toEqual(['3-c', '4-d']);
});
