import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { makeFolder, readText, remove } from './files.ts';
import { asSettings, git, tryGit } from './git.ts';
import { findOnPath } from './path.ts';
import { projectIn, type Repository } from './repository.ts';

const FILTER = { process: 'git-lfs filter-process', required: 'true' };
const LONGEST_POINTER = 1024;
const POINTER = /^(\w+) blob \d+\nversion \S+\n(?:ext-.*\n)*oid sha256:(\w{64})$/gm;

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

/** Whether the operator's checkout says, at its top or the project's, that some files are large ones. */
export const declaresLfs = (repository: Repository): boolean =>
  [repository.root, projectIn(repository)]
    .map((folder) => join(folder, '.gitattributes'))
    .some((file) => existsSync(file) && /^[^#\n]*\bfilter=lfs\b/m.test(readText(file)));

/** Where large files are kept, and which ones the operator wants. It costs a repository with none no process. */
async function storeOf(repository: Repository) {
  if (!(existsSync(join(repository.gitDir, 'lfs')) || declaresLfs(repository)) || !hasLfs()) return undefined;
  const { stdout } = await tryGit(repository.root, ['lfs', 'env']);
  const setting = (name: string) => new RegExp(`^${name}=(.*)`, 'm').exec(stdout)?.[1] ?? '';
  return {
    fileOf: (id: string) => join(setting('LocalMediaDir'), id.slice(0, 2), id.slice(2, 4), id),
    wanted: [`--include=${setting('FetchInclude')}`, `--exclude=${setting('FetchExclude')}`],
  };
}

/** The large files of `commit` that are not in the store, less those that the operator has chosen not to fetch. */
export async function unfetchedFiles(repository: Repository, commit: string): Promise<string[]> {
  const store = await storeOf(repository);
  if (!store) return [];
  const { stdout } = await tryGit(repository.root, ['lfs', 'ls-files', '--long', ...store.wanted, commit]);
  return [...stdout.matchAll(/^(\w+) . (.*)/gm)].flatMap(([, id = '', path = '']) =>
    existsSync(store.fileOf(id)) ? [] : path,
  );
}

/** For each of `blobs` that points to a large file in the store, that file. */
export async function largeFilesBehind(repository: Repository, blobs: string[]): Promise<Map<string, string>> {
  const store = blobs.length > 0 && (await storeOf(repository));
  if (!store) return new Map();
  const ask = (mode: string, names: string[]) =>
    git(repository.root, ['cat-file', mode], { input: names.map((name) => `${name}\n`).join('') });
  const sizes = [...(await ask('--batch-check', blobs)).matchAll(/^(\w+) blob (\d+)$/gm)];
  const small = sizes.flatMap(([, blob = '', size]) => (Number(size) <= LONGEST_POINTER ? blob : []));
  const pointers = [...(await ask('--batch', small)).matchAll(POINTER)];
  return new Map(
    pointers.map(([, blob = '', id = '']) => [blob, store.fileOf(id)] as const).filter(([, file]) => existsSync(file)),
  );
}
