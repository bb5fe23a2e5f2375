import { mkdirSync } from 'node:fs';
import { type Observer, Run } from '../../engine/run.ts';
import { runFolder, runNumbers } from '../../engine/runs.ts';
import { requireSandbox, UNCONFINED } from '../../engine/sandbox/require.ts';
import { Blobs } from '../../ledger/blobs.ts';
import { LEDGER_FORMAT } from '../../ledger/read.ts';
import { remove } from '../../system/files.ts';
import { tryGit } from '../../system/git.ts';
import { findBranch, moveBranch } from '../../system/repository.ts';
import { slug } from '../../system/text.ts';
import { stepsWithin } from '../../workflow/flow.ts';
import { firstStep } from '../../workflow/machine.ts';
import type { Plan } from './plan.ts';

/** Makes the run's branch and ledger, and pins its bundle. */
export async function beginRun(plan: Plan, observer: Observer): Promise<Run> {
  const { line, bundle } = plan;
  await requireSandbox({ line, config: bundle.config });
  const [{ folder, id, branch }, isDirty] = await Promise.all([claimRun(plan), hasUncommittedWork(plan)]);
  const run = await openLedger(plan, folder, id, observer, branch);
  if (bundle.config.sandbox === 'none') observer.notice(UNCONFINED);
  for (const remark of plan.remarks ?? []) observer.notice(remark);
  if (isDirty) observer.notice('Your uncommitted changes are left alone, and are not part of this run.');
  return run;
}

async function hasUncommittedWork({ bundle, repository }: Plan): Promise<boolean> {
  if (stepsWithin(bundle.flow).every(({ kind }) => kind !== 'persona')) return false;
  const status = ['--no-optional-locks', 'status', '--porcelain', '--untracked-files=no'];
  return (await tryGit(repository.root, status)).stdout !== '';
}

export function openLedger(plan: Plan, folder: string, id: string, observer: Observer, branch = `factory/${id}`) {
  const { line, bundle, inputs, title, repository, base, candidate, jobs, taskFile, onlyTask, drop } = plan;
  const blobs = new Blobs(folder);
  const start = {
    type: 'run.started',
    format: LEDGER_FORMAT,
    run: id,
    branch,
    title,
    repository,
    base,
    candidate,
    jobs,
    taskFile,
    onlyTask,
    drop,
    workflow: bundle.flow.name,
    first: firstStep(bundle.flow),
    bundle: blobs.put(bundle.toText()),
    inputs: Object.fromEntries(Object.entries(inputs).map(([name, text]) => [name, blobs.put(text)])),
  } as const;
  return Run.create(line, folder, start, bundle, observer);
}

/** The next number for which both a folder and a branch can be newly made. */
async function claimRun({ line, repository, base, title }: Plan) {
  let prefix = 'factory';
  for (let number = (runNumbers(line)[0] ?? 0) + 1; ; number++) {
    const folder = runFolder(line, number);
    mkdirSync(line.runs, { recursive: true, mode: 0o700 });
    if (!mkdirSync(folder, { recursive: true })) continue;
    const id = `${number}-${slug(title) || 'run'}`;
    const branch = `${prefix}/${id}`;
    try {
      await moveBranch(repository, branch, '', base.commit);
      return { folder, id, branch };
    } catch (error) {
      remove(folder);
      // Git cannot make branches under factory/ while one is called "factory".
      if (prefix === 'factory' && (await findBranch(repository, prefix)))
        [prefix, number] = ['factory-run', number - 1];
      else if (!(await findBranch(repository, branch))) throw error;
    }
  }
}
