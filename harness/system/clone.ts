import { copyFileSync, existsSync, lstatSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, makeFolder, remove } from './files.ts';
import { lendLfs } from './lfs.ts';
import type { Repository } from './repository.ts';

interface Clone {
  folder: string;
  /** The folder that it borrows objects from. */
  objects: string;
  head: string;
  index: string;
  /** Lines of a packed-refs file. */
  tags: string;
  excludes: string;
}

const CONFIG = '[user]\nname = Dark Factory\nemail = dark-factory@localhost\n[submodule]\nactive = .\n';

const WRITTEN = [
  '',
  'HEAD',
  'config',
  'index',
  'packed-refs',
  'refs',
  'objects',
  'objects/info/alternates',
  'info',
  'info/exclude',
];

/** Changes whenever git, or anything else, writes to the clone's git directory. */
export function cloneStamp(folder: string): string {
  const statsOf = (name: string) => lstatSync(join(folder, '.git', name), { throwIfNoEntry: false });
  try {
    return WRITTEN.map(statsOf)
      .map((stats) => `${stats?.ino}:${stats?.size}:${stats?.ctimeMs}`)
      .join();
  } catch {
    // A file stands in a folder's place, as where git itself checked a submodule out.
    return '';
  }
}

/**
 * Gives `folder` a git directory of its own that borrows the project's objects and shares nothing else.
 * It is for the agent and the project's tools: the engine never reads it.
 */
export function writeClone(repository: Repository, { folder, objects, head, index, tags, excludes }: Clone): void {
  const { gitDir } = repository;
  const own = join(folder, '.git');
  if (!lstatSync(own, { throwIfNoEntry: false })?.isDirectory()) remove(own);
  // Submodules that `setup` fetched stay in the folder, and break every git command there without their half in here.
  for (const name of listFolder(own)) if (name !== 'modules') remove(join(own, name));
  for (const part of ['objects/info', 'refs', 'info']) makeFolder(join(own, part));
  const format = head.length === 64 ? '1\n[extensions]\nobjectFormat = sha256' : '0';
  const large = lendLfs(repository, objects);
  const files = {
    HEAD: 'ref: refs/heads/work\n',
    config: `${CONFIG}[core]\nrepositoryFormatVersion = ${format}\n${large?.config ?? ''}`,
    'packed-refs': `${head} refs/heads/work\n${tags}`,
    'objects/info/alternates': `${objects}\n${large ? `${large.objects}\n` : ''}`,
    'info/exclude': excludes,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(own, name), text);
  copyFileSync(index, join(own, 'index'));
  if (existsSync(join(gitDir, 'shallow'))) copyFileSync(join(gitDir, 'shallow'), join(own, 'shallow'));
}
