import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cloneStamp, writeClone } from './clone.ts';
import { makeFolder, readJson, remove, writeWhole } from './files.ts';
import { git, records } from './git.ts';
import type { Repository } from './repository.ts';

export interface CheckoutNotes {
  /** Untracked paths that stay between uses and never enter a snapshot, such as node_modules/. */
  kept: string[];
  /** What `setup` last succeeded with. */
  setup?: string;
  /** The commit that a builder's work started from. */
  origin?: string;
}

// The operator's own settings must not make the engine's index partial or trusting.
const WHOLE_INDEX = [
  'core.sparseCheckout=false',
  'core.splitIndex=false',
  'core.untrackedCache=false',
  'core.ignoreStat=false',
  'core.trustctime=true',
  'core.checkStat=default',
  'submodule.recurse=false',
].flatMap((setting) => ['-c', setting]);

const asPattern = (path: string) => `/${path.replace(/[\\*?[ ]/g, '\\$&')}\n`;

/** A folder of project files, which the engine tracks through an index of its own kept outside that folder. */
export class Checkout {
  readonly folder: string;
  notes: CheckoutNotes;
  /** How the last reset left things. */
  #clean?: string;

  constructor(
    readonly repository: Repository,
    readonly home: string,
  ) {
    this.folder = join(home, 'code');
    this.notes = readJson<CheckoutNotes>(join(home, 'notes.json')) ?? { kept: [] };
  }

  note(changes: Partial<CheckoutNotes>): void {
    this.notes = { ...this.notes, ...changes };
    writeWhole(join(this.home, 'notes.json'), JSON.stringify(this.notes));
  }

  /** Leaves exactly the files of `commit`, and the kept paths. */
  async reset(commit: string): Promise<void> {
    const isKept = (path: string) => this.notes.kept.includes(path);
    const isUntouched = this.#clean === commit + this.#excludes + cloneStamp(makeFolder(this.folder));
    if (isUntouched && (await this.#list('--modified', '--others', '--directory')).every(isKept)) return;

    this.#clean = undefined;
    remove(`${this.#index}.lock`);
    const [tags] = await Promise.all([
      git(this.repository.root, ['for-each-ref', '--format=%(objectname) %(refname)', 'refs/tags'], {
        stripFinalNewline: false,
      }),
      this.#git(['read-tree', '--reset', '-u', commit]),
    ]);
    for (const path of await this.untracked()) if (!isKept(path)) remove(join(this.folder, path));
    writeClone(this.repository, {
      folder: this.folder,
      head: commit,
      index: this.#index,
      tags,
      excludes: this.#excludes,
    });
    this.#clean = commit + this.#excludes + cloneStamp(this.folder);
  }

  /** Stores what the folder holds now, less ignored and kept paths, and returns its tree. */
  async snapshot(): Promise<string> {
    this.#clean = undefined;
    remove(`${this.#index}.lock`);
    const excludes = join(this.home, 'excludes');
    writeFileSync(excludes, this.#excludes);
    const changed = await this.#list('--modified');
    const added = await this.#list('--others', '--exclude-standard', `--exclude-from=${excludes}`);
    const input = [...changed, ...added].join('\0');
    if (input) await this.#git(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], input);
    return this.#git(['write-tree']);
  }

  /** Untracked paths, ignored ones included; a wholly untracked folder is one path. */
  untracked(): Promise<string[]> {
    return this.#list('--others', '--directory');
  }

  get #index(): string {
    return join(this.home, 'index');
  }

  get #excludes(): string {
    return this.notes.kept.map(asPattern).join('');
  }

  async #list(...options: string[]): Promise<string[]> {
    return records(await this.#git(['ls-files', '-z', ...options]));
  }

  #git(args: string[], input?: string): Promise<string> {
    const env = { GIT_DIR: this.repository.gitDir, GIT_WORK_TREE: this.folder, GIT_INDEX_FILE: this.#index };
    return git(this.folder, [...WHOLE_INDEX, ...args], { env, input });
  }
}
