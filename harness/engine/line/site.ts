import { existsSync, realpathSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { UsageError } from '../../system/errors.ts';
import type { Supervision } from '../../system/process.ts';
import { openRepository, type Repository } from '../../system/repository.ts';
import type { LineConfig } from './config.ts';
import type { Line } from './folders.ts';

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
  const repository = await openRepository(folder);
  if (realpathSync(folder) !== repository.root) {
    const fix = `Set \`repo: ${relative(line.folder, repository.root)}\` in line.yaml`;
    throw new UsageError(
      `${folder} is not the top of its repository. ${fix}; a command can start with \`cd FOLDER &&\`.`,
    );
  }
  for (const path of copy) copySource(repository, path);
  return repository;
}

/** Where one of the line's `copy` paths is in the operator's checkout. */
export function copySource({ root }: Repository, path: string): string {
  if (existsSync(join(root, path))) return join(root, path);
  throw new UsageError(`"copy" in line.yaml names ${path}, which is not in ${root}. Create it, or unlist it.`);
}
