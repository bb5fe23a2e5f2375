import { once } from 'node:events';
import { cpSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import * as z from 'zod';
import { DEFAULT_LINE, LINE_FILE, lineAt } from '../engine/line/folders.ts';
import { recheckRun } from '../engine/recheck.ts';
import { sandboxFault, UNCONFINED } from '../engine/sandbox/require.ts';
import { readText } from '../system/files.ts';
import { git } from '../system/git.ts';
import { installed } from '../system/installation.ts';
import { commitTree, moveBranch, openRepository } from '../system/repository.ts';
import { MECHANISM } from '../system/sandbox/confinement.ts';
import { carryOn, closing } from './carry-on.ts';
import { operation } from './operation.ts';
import { beginRun } from './start/begin.ts';
import { planRun } from './start/plan.ts';

/** Runs assembly-lines/demo in a new temporary folder, which is left there to be looked at. */
export default operation(
  { name: z.enum(['piv', 'demo'], 'the only demo is piv.').default('piv') },
  async (_input, surface) => {
    const source = installed('assembly-lines', 'demo');
    const home = realpathSync(mkdtempSync(join(tmpdir(), 'dark-factory-demo-')));
    const project = join(home, 'project');
    await createRepository(join(source, 'project'), project);
    const folder = join(project, DEFAULT_LINE);
    cpSync(join(source, 'script'), join(folder, 'script'), { recursive: true });

    surface.notice(
      'The agents and the model in this demo are scripted. The engine, gates, tests and Skeptic process are real.',
    );
    const fault = await sandboxFault();
    surface.notice(
      fault
        ? `They run unconfined, which a real run would refuse: ${fault.cause} ${fault.fix}`
        : `They run confined by ${MECHANISM}.`,
    );
    const model = execa(process.execPath, [join(folder, 'script', 'model.mjs')], { reject: false });
    try {
      const [url] = await once(createInterface(model.stdout), 'line');
      writeFileSync(
        join(folder, LINE_FILE),
        readText(join(source, LINE_FILE)).replace('http://127.0.0.1:8000/v1', url) + (fault ? 'sandbox: none\n' : ''),
      );
      const stateHome = join(home, 'state');
      const plan = await planRun(lineAt(folder, stateHome), { file: join(source, 'goal.md') }, project);
      // That notice speaks of a line.yaml that the user never wrote, and the demo has said as much already.
      const notice = (text: string) => text !== UNCONFINED && surface.notice(text);
      return await closing(await beginRun(plan, { ...surface, notice }), async (run) => {
        const standing = await carryOn(run, { ...surface, operator: undefined }, false);
        run.ledger.flush();
        const verified = await recheckRun(run.folder);
        const ok = standing.state === 'done' && verified.problems.length === 0;
        return { ...standing, ok, verified, project, stateHome };
      });
    } finally {
      model.kill();
    }
  },
);

async function createRepository(files: string, folder: string): Promise<void> {
  cpSync(files, folder, { recursive: true });
  await git(folder, ['init', '--quiet', '--initial-branch=main']);
  await git(folder, ['add', '--all']);
  const repository = await openRepository(folder);
  const tree = await git(folder, ['write-tree']);
  await moveBranch(
    repository,
    'main',
    '',
    await commitTree(repository, { tree, parents: [], message: 'Start the shop' }),
  );
}
