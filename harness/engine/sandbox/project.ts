import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { objectsIn } from '../../system/borrowed-objects.ts';
import { operatorEnvironment } from '../../system/environment.ts';
import { listFolder } from '../../system/files.ts';
import { records } from '../../system/git.ts';
import type { Repository } from '../../system/repository.ts';
import { namesIn } from '../../system/sandbox/paths.ts';
import type { Line } from '../line/folders.ts';
import type { Site } from '../line/site.ts';
import { historyFolder } from './history.ts';

const ENV_FILE = /^\.env(rc|\..+)?$/;

/** Every process may run these: an agent does too. */
export const commandsOf = ({ setup = '', verify }: Site['config']): string[] => [
  setup,
  ...verify.map(({ run }) => run),
];

/** Whether an entry of the line's folder holds requests, answers or views, and not configuration. */
export const isCorrespondence = (name: string): boolean => /^(runs|inbox|.+-(inbox|feedback|verdicts))$/.test(name);

/** The line's configuration and scripts. The folder is hidden and these shown, as inboxes can be made at any time. */
export const lineFiles = ({ folder }: Line): string[] =>
  listFolder(folder)
    .filter((name) => !isCorrespondence(name) && !ENV_FILE.test(name))
    .map((name) => join(folder, name));

/** Inboxes that are links to somewhere else must be hidden there. */
export const correspondence = ({ folder }: Line): string[] =>
  listFolder(folder)
    .filter(isCorrespondence)
    .map((name) => join(folder, name));

/** What a checkout's git may read. A workspace from before checkouts had objects of their own borrows them all. */
export function objectFolders(site: Pick<Site, 'line' | 'config' | 'repository'>, home: string): string[] {
  const { gitDir } = site.repository;
  const borrowed = existsSync(objectsIn(home)) ? [objectsIn(home), historyFolder(site)] : [join(gitDir, 'objects')];
  return [...borrowed, join(gitDir, 'lfs', 'objects')];
}

const listed = new WeakMap<Repository, { atTop: string; paths: string[] }>();

/** Untracked .env files in the operator's checkout, and in the main one if that is a linked worktree. */
export function envFiles(repository: Repository): string[] {
  const { root, gitDir } = repository;
  const checkouts = [...new Set([root, ...(basename(gitDir) === '.git' ? [dirname(gitDir)] : [])])];
  const onTop = checkouts.flatMap((folder) =>
    namesIn(folder).flatMap((name) => (ENV_FILE.test(name) ? join(folder, name) : [])),
  );
  // Listing them all walks the checkout, so that is done again only when those at the top change.
  let known = listed.get(repository);
  if (known?.atTop !== onTop.join()) {
    // Git lists no pipe, and a password manager may serve the file through one.
    const pipes = onTop.filter((path) => existsSync(path) && statSync(path).isFIFO());
    known = { atTop: onTop.join(), paths: [...pipes, ...checkouts.flatMap(untrackedEnvFiles)] };
    listed.set(repository, known);
  }
  return known.paths;
}

function untrackedEnvFiles(root: string): string[] {
  const args = ['-c', 'core.fsmonitor=false', 'ls-files', '-z', '--others', '--directory'];
  const { stdout } = spawnSync('git', args, {
    cwd: root,
    env: operatorEnvironment(),
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  // Going all the way into untracked folders would walk every dependency.
  return records(stdout ?? '')
    .flatMap((path) => (path.endsWith('/') ? namesIn(join(root, path)).map((name) => path + name) : path))
    .filter((path) => ENV_FILE.test(basename(path)))
    .map((path) => join(root, path))
    .filter((path) => existsSync(path) && statSync(path).isFile());
}
