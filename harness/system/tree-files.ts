import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { operatorEnvironment } from './environment.ts';
import { git, records } from './git.ts';
import { fromTop, type Repository } from './repository.ts';
import type { TreeEntry } from './tree-edit.ts';

const LARGEST_BYTES = 2_000_000;

type Blob = TreeEntry & { size: number };

/**
 * The regular files of one commit, as the project names them. Each is read when first asked for.
 * Those outside the project can be asked for, and are not listed.
 */
export class TreeFiles {
  readonly paths: string[];
  readonly #texts = new Map<string, string>();
  #whole?: TreeFiles;

  private constructor(
    readonly repository: Repository,
    readonly entries: Map<string, Blob>,
    readonly folder: string,
  ) {
    const prefix = repository.project ? `${repository.project}/` : '';
    this.paths = [...entries.keys()].filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
  }

  /** `folder` is a checkout of this commit or a similar one. Each file that it has unchanged saves a process. */
  static async of(repository: Repository, commit: string, folder: string): Promise<TreeFiles> {
    const entries = new Map<string, Blob>();
    for (const record of records(await git(repository.root, ['ls-tree', '-r', '-z', '--long', commit]))) {
      const [, mode = '', object = '', size, path] = /^(100\d+) blob (\w+) +(\d+)\t(.*)$/s.exec(record) ?? [];
      if (path) entries.set(path, { path, mode, object, size: Number(size) });
    }
    return new TreeFiles(repository, entries, folder);
  }

  /** All the commit's files, named from the repository's top. */
  get whole(): TreeFiles {
    const { project, ...repository } = this.repository;
    this.#whole ??= project ? new TreeFiles(repository, this.entries, this.folder) : this;
    return this.#whole;
  }

  has(path: string): boolean {
    return this.entries.has(fromTop(this.repository, path));
  }

  /** Empty for a file that is missing, binary or huge. */
  read(path: string): string {
    const blob = this.entries.get(fromTop(this.repository, path));
    if (!blob || blob.size > LARGEST_BYTES) return '';
    let text = this.#texts.get(path);
    if (text === undefined) {
      const bytes = this.#fromFolder(blob) ?? this.#fromGit(blob);
      text = bytes.includes(0) ? '' : bytes.toString();
      this.#texts.set(path, text);
    }
    return text;
  }

  #fromFolder({ path, object, size }: Blob): Buffer | undefined {
    try {
      const stats = statSync(join(this.folder, path));
      if (!stats.isFile() || stats.size !== size) return undefined;
      const bytes = readFileSync(join(this.folder, path));
      const hash = createHash(object.length === 64 ? 'sha256' : 'sha1').update(`blob ${size}\0`);
      return hash.update(bytes).digest('hex') === object ? bytes : undefined;
    } catch {
      return undefined;
    }
  }

  #fromGit({ object }: Blob): Buffer {
    const options = { cwd: this.repository.root, env: operatorEnvironment(), maxBuffer: LARGEST_BYTES };
    return execFileSync('git', ['--no-replace-objects', 'cat-file', 'blob', object], options);
  }
}
