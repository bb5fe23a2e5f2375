import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BUILD, eventually, plan, reviewText } from '../support/project.ts';
import { kill, makeWatched, quick } from '../support/watching.ts';

const architect = plan('- [ ] T1 Add a file [audit]\n  - accept: it is there');
const holding = (project, name = 'Held') => {
  const path = project.write(join(project.home, name), '');
  const mark = join(project.home, 'held');
  return { isHeld: () => eventually(() => fs.existsSync(mark)), release: () => fs.rmSync(path) };
};

describe('goals', () => {
  test('an answer that is dropped among them starts nothing', async () => {
    const project = makeWatched();
    project.drop('inbox/a.md', reviewText('CLEARED', [], { request: 'r2-t1-crucible-fa82d3' }));
    project.drop('inbox/b.md', '---\nworkflow: quick\nrequest: SHOP-12\n---\nA ticket\n');
    await project.watch();
    expect(await project.reason('inbox/a.md')).toContain('It answers a request');
    await project.reaches('done');
    expect(project.titles()).toEqual(['A ticket']);
  });

  test('one whose last line is carried on in an editor gives way to the whole', async () => {
    const project = makeWatched();
    const { isHeld } = holding(project);
    await project.watch();
    project.write(project.at('inbox/a.md'), quick('Held'));
    await isHeld();
    expect((await project.df('resume')).stderr).toContain('driven by `dark-factory watch`, process');
    project.drop('inbox/a.md', quick('Held no longer'));
    await project.reaches('aborted', 'done');
  });

  test('a project that is moved away is not made again, and is served when it is back', async () => {
    const project = makeWatched();
    const watching = await project.watch();
    fs.renameSync(project.repo, `${project.repo} moved`);
    await watching.says('is gone');
    expect(fs.existsSync(project.repo)).toBe(false);
    fs.renameSync(`${project.repo} moved`, project.repo);
    project.drop('inbox/a.md', quick('Back'));
    await project.reaches('done');
  });

  test('are served in order, the bad ones are kept with a reason, and a corrected one is taken', async () => {
    const project = makeWatched();
    project.drop('inbox/z.md', quick('Dropped while nothing ran'));
    project.drop('inbox/empty.md', '\n');
    project.drop('inbox/wide.md', Buffer.from('\uFEFFA goal', 'utf16le'));
    project.drop('inbox/typo.md', '---\nworkfow: quick\n---\nA goal');
    project.drop('inbox/a.txt', quick('Second'));
    const watching = await project.watch();
    expect((await project.json('watch')).error).toMatch(`already serving this line: process ${watching.child.pid}`);
    expect(await project.reason('inbox/empty.md')).toContain('Say what to build');
    expect(await project.reason('inbox/wide.md')).toContain('UTF-8');
    expect(await project.reason('inbox/typo.md')).toContain('Did you mean');
    await project.reaches('done', 'done');

    project.drop('inbox/typo.md', quick('Corrected'));
    await eventually(() => project.exists(project.at('inbox/read/3-corrected-typo.md')));
    fs.renameSync(project.at('inbox/read/2-second-a.txt'), project.at('inbox/a.txt'));
    await eventually(() => project.exists(project.at('inbox/read/4-second-a.txt')));
    fs.rmSync(project.at('inbox'), { recursive: true });
    project.drop('inbox/a.txt', quick('Second'));
    await eventually(() => project.titles().length === 5 && project.left().length === 0);
    expect(project.titles()).toEqual(['Dropped while nothing ran', 'Second', 'Corrected', 'Second', 'Second']);
    expect(await kill(watching, 'SIGTERM')).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining('To carry on'),
    });
  });

  test('that were refused for a fault of the line go in their order once it is mended', async () => {
    const project = makeWatched();
    project.git('checkout', '--quiet', '--detach');
    await project.watch();
    for (const name of ['c', 'b']) project.drop(`inbox/${name}.md`, quick(name));
    expect(await project.reason('inbox/b.md')).toContain('detached');
    project.write('.factory/line.yaml', 'verfy: true');
    await eventually(async () => (await project.reason('inbox/c.md')).includes('Did you mean "verify"'));
    project.git('checkout', '--quiet', 'main');
    project.configure({});
    project.drop('inbox/a.md', quick('a'));
    await eventually(() => project.left().length === 0);
    expect(project.titles()).toEqual(['c', 'b', 'a']);
  });

  test('run once though `watch` is killed before filing one, and start again whole if they grow', async () => {
    const project = makeWatched();
    const gate = holding(project);
    const path = project.write('.factory/inbox/goal.md', quick('Held'));
    const first = await project.watch();
    await gate.isHeld();
    await kill(first);
    expect(project.left()).toEqual(['goal.md']);

    await project.watch();
    await eventually(() => project.entries(1).some(({ type }) => type === 'run.resumed'));
    fs.appendFileSync(path, 'And the rest.\n');
    await project.reaches('aborted', 'running');
    gate.release();
    await project.reaches('aborted', 'done');
    await eventually(() => project.left().length === 0);
    expect(project.read(project.state('runs/2/blobs', project.started()[1].inputs.goal))).toBe('Held\nAnd the rest.\n');
  });

  test('that an editor saves again, unchanged, while their run works are not new goals', async () => {
    const project = makeWatched();
    const gate = holding(project);
    const path = project.write('.factory/inbox/goal.md', quick('Held'));
    await project.watch();
    await gate.isHeld();
    fs.renameSync(path, `${path}~`);
    project.drop('inbox/goal.md', quick('Held'));
    project.drop('inbox/next.md', quick('Next'));
    await project.states();
    gate.release();
    await eventually(() => project.titles().includes('Next'));
    expect(project.titles()).toEqual(['Held', 'Next']);
  });

  test('wait behind a quota, which is waited out', async () => {
    const limited = `if [ -e "$SCRATCH/limit" ]; then echo "You have hit your usage limit. Try again in 2 hours."; exit 1; fi`;
    const project = makeWatched({ agents: { forge: `${limited}\n${BUILD}` } });
    const limit = holding(project, 'limit');
    project.drop('inbox/a.md', 'First');
    project.drop('inbox/b.md', quick('Second'));
    const watching = await project.watch();
    await watching.says('New goals stay in the inbox while run 1-first waits for a limit');
    expect(project.left()).toEqual(['b.md']);
    limit.release();
    await project.df('resume', '1');
    await project.reaches('done', 'done');
  });

  test('stop becoming runs when three in a row have parked on a fault, until the line is edited', async () => {
    const project = makeWatched();
    const sound = project.read('.factory/gates/ok.sh');
    project.write('.factory/gates/ok.sh', 'exit 7');
    for (const name of [1, 2, 3, 4]) project.drop(`inbox/${name}.md`, quick(name));
    await (await project.watch()).says('the last 3 runs have parked on a fault');
    expect(project.left()).toEqual(['4.md']);
    project.write('.factory/gates/ok.sh', sound);
    project.configure({});
    await project.reaches('parked', 'parked', 'parked', 'done');
  });
});

describe('runs', () => {
  test('take their answers while another is working, and a damaged one troubles no other', async () => {
    const project = makeWatched({ agents: { architect, auditor: { use: 'inbox' } } });
    await project.df('run', 'Damaged', '--workflow', 'quick');
    fs.writeFileSync(project.state('runs/1/ledger.jsonl'), 'rubbish\n');
    const { request } = (await project.json('run', 'Audited')).waiting[0];
    const gate = holding(project);
    project.drop('inbox/held.md', quick('Held'));
    const watching = await project.watch();
    await gate.isHeld();

    for (const folder of ['auditor-inbox', 'auditor-feedback']) fs.rmSync(project.at(folder), { recursive: true });
    await eventually(() => project.exists(project.at(`auditor-inbox/${request}.md`)));
    project.drop('auditor-feedback/stray.md', reviewText('APPROVED', [], { request: 'r2-t1-auditor-000000' }));
    project.drop('auditor-feedback/answer.md', reviewText('FINE', [], { request }));
    expect(await project.reason('auditor-feedback/stray.md')).toContain('not an open request');
    expect(await project.reason('auditor-feedback/answer.md')).toContain('FINE');
    const text = reviewText('APPROVED', [], { request });
    const path = project.write('.factory/auditor-feedback/answer.md', text.slice(0, -4));
    await new Promise((resolve) => setTimeout(resolve, 300));
    fs.appendFileSync(path, text.slice(-4));
    await project.reaches('done', 'running');
    expect(project.read(project.at(`auditor-feedback/read/${request}-answer.md`))).toBe(text);
    expect(watching.said()).toMatch(/Run 1 will be tried again. The ledger .* is damaged/);
    expect((await kill(watching, 'SIGINT')).exitCode).toBe(0);
    expect(await project.states()).toEqual(['done', 'interrupted']);
  });

  test('that keep killing `watch` are parked', async () => {
    const project = makeWatched();
    project.write('.factory/gates/ok.sh', 'kill -9 "$(cat "$SCRATCH/pid")"; sleep 5');
    project.drop('inbox/fatal.md', quick('Fatal'));
    for (let life = 0; life < 6; life++) {
      const child = project.df('watch');
      project.write(join(project.home, 'pid'), String(child.pid));
      expect((await child).signal).toBe('SIGKILL');
    }
    await (await project.watch()).says('killed or failed 5 times in a row');
    expect(await project.states()).toEqual(['parked']);
  });

  test('are delivered if a crash cut that off, and not again if it was refused', async () => {
    const project = makeWatched({ line: { deliver: 'auto' } });
    project.write('T1.txt', 'Mine, and not committed');
    expect(await project.json('run', 'Refused')).toMatchObject({ state: 'done', deliveryFailed: true });
    fs.rmSync(join(project.repo, 'T1.txt'));

    // Delivery verifies the merge when the base has moved, and that is where this run is killed.
    const moveBase = `git -C '${project.repo}' -c user.name=T -c user.email=t@localhost commit -q --allow-empty -m Moved`;
    project.write('.factory/gates/move.sh', `${moveBase}\n: >"$SCRATCH/Held"`);
    project.write(
      '.factory/workflows/moved.yaml',
      'name: moved\nsteps:\n  all: { call: piv-standard, next: move }\n  move: { gate: move, next: $done }\n',
    );
    const wait = 'while [ -e "$SCRATCH/Held" ]; do : >"$SCRATCH/held"; sleep 0.05; done';
    project.configure({ verify: [...project.settings.verify, { run: wait }] });
    const running = project.df('run', 'Cut off', '--workflow', 'moved');
    await eventually(() => project.exists(join(project.home, 'held')));
    await kill({ child: running });
    fs.rmSync(join(project.home, 'Held'));

    await (await project.watch()).says('and delivered to main');
    const { runs } = await project.json('status', '--all');
    expect(runs.map(({ delivered }) => Boolean(delivered))).toEqual([true, false]);
  });
});
