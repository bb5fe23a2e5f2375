import { existsSync, realpathSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { UsageError } from '../../system/errors.ts';
import type { Supervision } from '../../system/process.ts';
import { fromTop, openRepository, projectIn, type Repository } from '../../system/repository.ts';
import { shellWord } from '../../system/text.ts';
import type { LineConfig } from './config.ts';
import { DEFAULT_LINE, type Line } from './folders.ts';

/** Everything that running project code needs, with or without a run. */
export interface Site extends Supervision {
  line: Line;
  config: LineConfig;
  repository: Repository;
  /** A path for the output of the process called `name`. */
  logFor(name: string): string;
  notice(text: string): void;
}

export async function repositoryOf(line: Line, { repo, copy }: LineConfig): Promise<Repository> {
  const folder = resolve(line.folder, repo);
  const whole = await openRepository(folder);
  const project = relative(whole.root, realpathSync.native(folder));
  if (basename(project) === DEFAULT_LINE)
    throw new UsageError(`${folder} is the line's folder, and not its project. Set \`repo: ..\` in line.yaml.`);
  const repository = project ? { ...whole, project } : whole;
  for (const path of copy) copySource(repository, path);
  return repository;
}

/** Where one of the line's `copy` paths is in the operator's checkout. */
export function copySource(repository: Repository, path: string): string {
  const root = projectIn(repository);
  if (fromTop(repository, path).startsWith('../'))
    throw new UsageError(
      `"copy" in line.yaml names ${path}, which is outside the repository. Move it inside, or unlist it.`,
    );
  if (existsSync(join(root, path))) return join(root, path);
  throw new UsageError(`"copy" in line.yaml names ${path}, which is not in ${root}. Create it, or unlist it.`);
}

/** A command line that starts at the top of a checkout and runs `line` in the project's folder. */
export const inProject = ({ project }: Repository, line: string): string =>
  project ? `cd ${shellWord(`./${project}`)}; ${line}` : line;
