import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { makeFolder, remove } from './files.ts';
import { asSettings, tryGit } from './git.ts';
import { findOnPath } from './path.ts';
import type { Repository } from './repository.ts';

const FILTER = { process: 'git-lfs filter-process', required: 'true' };

export const hasLfs = (): boolean => findOnPath('git-lfs') !== undefined;

/** Has git take large files from the operator's store, however it was set up, and never from a server. */
export const lfsSettings = (): string[] =>
  hasLfs()
    ? asSettings([
        ...Object.entries(FILTER).map(([key, value]) => `filter.lfs.${key}=${value}`),
        'lfs.url=file:///dev/null',
        'lfs.skipDownloadErrors=true',
      ])
    : [];

/**
 * What a clone needs to read large files from the operator's store, if there is one. Git LFS looks for a store beside
 * each object folder that a clone borrows from, so one is made for that in `folder`.
 */
export function lendLfs({ gitDir }: Repository, folder: string): { config: string; objects: string } | undefined {
  if (!existsSync(join(gitDir, 'lfs', 'objects')) || !hasLfs()) return undefined;
  const objects = makeFolder(join(folder, 'large', 'objects'));
  const store = join(folder, 'large', 'lfs');
  remove(store);
  symlinkSync(join(gitDir, 'lfs'), store);
  const lines = Object.entries(FILTER).map(([key, value]) => `${key} = ${value}\n`);
  return { config: `[filter "lfs"]\n${lines.join('')}`, objects };
}

/** The large files of `commit` that are not in the store, less those that the operator has chosen not to fetch. */
export async function unfetchedFiles({ root }: Repository, commit: string): Promise<string[]> {
  const environment = (await tryGit(root, ['lfs', 'env'])).stdout;
  const setting = (name: string) => new RegExp(`^${name}=(.*)`, 'm').exec(environment)?.[1] ?? '';
  const chosen = ['Include', 'Exclude'].map(
    (kind) => `--${kind.toLowerCase()}=${setting(`Fetch${kind}`).replaceAll(', ', ',')}`,
  );
  const { stdout } = await tryGit(root, ['lfs', 'ls-files', '--long', ...chosen, commit]);
  const store = setting('LocalMediaDir');
  return [...stdout.matchAll(/^((\w\w)(\w\w)\w+) . (.*)/gm)].flatMap(([, id = '', a = '', b = '', path = '']) =>
    existsSync(join(store, a, b, id)) ? [] : path,
  );
}
