import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { UsageError } from '../../system/errors.ts';
import { tryGit } from '../../system/git.ts';
import { declaresLfs, hasLfs, unfetchedFiles } from '../../system/lfs.ts';
import type { Repository } from '../../system/repository.ts';
import { submodulesOf } from '../../system/submodules.ts';
import { shellWord } from '../../system/text.ts';
import { firstFew } from '../evidence.ts';
import type { LineConfig } from './config.ts';
import { DEFAULT_LINE } from './folders.ts';

/**
 * Refuses a commit that cannot be checked out whole from what is on this machine.
 * Returns what the operator should know about one that can. A plain repository costs no process.
 */
export async function requireFit(repository: Repository, commit: string, { setup }: Pick<LineConfig, 'setup'>) {
  const { root, project } = repository;
  if (project && basename(project) === DEFAULT_LINE)
    throw new UsageError(`line.yaml's \`repo\` names ${project}, which is the line's own folder. Set \`repo: ..\`.`);
  if (project && !(await tryGit(root, ['cat-file', '-e', `${commit}:${project}/`])).ok) {
    const fix =
      'Work starts from committed files, so commit it first. If it is a project of its own, run `git init` there.';
    throw new UsageError(`${project} is not in the commit of ${root} that work starts from. ${fix}`);
  }
  await requireLargeFiles(repository, commit);
  if (!existsSync(join(root, '.gitmodules')) || /\bsubmodule\b/.test(setup ?? '')) return [];
  const empty = await emptySubmodules(repository, commit);
  const fix = 'If the work needs that, run `git submodule update --init --recursive` first.';
  return empty.map(
    (path) => `The submodule ${path} is not checked out here, so agents and tests find it empty. ${fix}`,
  );
}

/** Submodules that the operator has no copy of, nested ones too. A copy that is out of date is refused. */
export async function emptySubmodules(repository: Repository, commit: string, above = ''): Promise<string[]> {
  const empty: string[] = [];
  for (const { path, commit: recorded, copy, isBehind } of await submodulesOf(repository, commit)) {
    if (isBehind) {
      const fix = `Fetch it: git -C ${shellWord(join(repository.root, path))} fetch origin ${recorded}`;
      throw new UsageError(`Your copy of the submodule ${above}${path} lacks its recorded commit. ${fix}`);
    }
    if (copy) await requireLargeFiles(copy, recorded);
    empty.push(...(copy ? await emptySubmodules(copy, recorded, `${above}${path}/`) : [above + path]));
  }
  return empty;
}

async function requireLargeFiles(repository: Repository, commit: string): Promise<void> {
  const { root } = repository;
  if (declaresLfs(repository) && !hasLfs())
    throw new UsageError(`${root} uses Git LFS, and git-lfs is not on PATH. Install it, then run \`git lfs pull\`.`);
  const missing = await unfetchedFiles(repository, commit);
  if (missing.length === 0) return;
  const fix = `In ${root}, run \`git lfs fetch origin ${commit.slice(0, 12)}\`. To work without them, list them in git's lfs.fetchexclude.`;
  throw new UsageError(`These large files have not been fetched: ${firstFew(missing.map((id) => ({ id })))}. ${fix}`);
}
