import { Bundle } from '../../engine/line/bundle.ts';
import { readSources } from '../../engine/line/files.ts';
import { requireFit } from '../../engine/line/fitness.ts';
import type { Line } from '../../engine/line/folders.ts';
import { repositoryOf } from '../../engine/line/site.ts';
import { sandboxFault } from '../../engine/sandbox/require.ts';
import { UsageError } from '../../system/errors.ts';
import { currentBranch, findBranch, projectIn, type Repository } from '../../system/repository.ts';
import type { RunStarted } from '../../workflow/events.ts';
import { castingProblems } from '../casting.ts';
import { type Given, type Order, readOrder } from './order.ts';

export const DEFAULT_WORKFLOW = 'piv-standard';

/** A run that has been checked as far as it can be, with nothing yet made or spent. */
export interface Plan extends Given {
  line: Line;
  bundle: Bundle;
  repository: Repository;
  base: RunStarted['base'];
  jobs: number;
  drop?: string;
  /** What the operator should know about the repository. */
  remarks?: string[];
}

export async function planRun(line: Line, order: Order, cwd: string): Promise<Plan> {
  const bundle = new Bundle(readSources(line.folder), order.workflow ?? DEFAULT_WORKFLOW);
  // Started now, the self-test runs while git does. `beginRun` awaits it.
  if (bundle.config.sandbox !== 'none') sandboxFault().catch(() => undefined);
  const repository = await repositoryOf(line, bundle.config);
  const base = await baseOf(repository, bundle.config.base);
  const given = await readOrder(order, { cwd, line, repository, base, flow: bundle.flow });
  const remarks = await requireFit(repository, given.candidate.commit, bundle.config);
  const start = { root: projectIn(repository), commit: given.candidate.commit };
  const problems = await castingProblems(line, bundle, start, Object.keys(given.inputs));
  if (problems.length > 0) throw new UsageError(problems.join('\n'));
  return { ...given, line, bundle, repository, base, remarks, jobs: order.jobs ?? 1 };
}

export async function baseOf(repository: Repository, configured?: string): Promise<RunStarted['base']> {
  const branch = configured ?? (await currentBranch(repository));
  if (!branch)
    throw new UsageError(
      'HEAD is detached, so there is no base. Finish any rebase, switch to a branch (`git switch -c NAME` makes one here), or set `base:` in line.yaml.',
    );
  const revision = await findBranch(repository, branch);
  if (revision) return { branch, ...revision };
  if (!configured)
    throw new UsageError(`${branch} has no commits yet. Work starts from committed files, so commit first.`);
  throw new UsageError(
    `line.yaml has \`base: ${branch}\`, but there is no such local branch. Create it, or correct the name.`,
  );
}
