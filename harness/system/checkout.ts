import { join } from 'node:path';
import { BorrowedObjects, objectsIn } from './borrowed-objects.ts';
import { cloneStamp, writeClone } from './clone.ts';
import { listFolder, makeFolder, makeWritable, readJson, remove, writeWhole } from './files.ts';
import { git, records } from './git.ts';
import { removePipes } from './pipes.ts';
import type { Repository } from './repository.ts';

export interface CheckoutNotes {
  /** Untracked paths that stay between uses and never enter a snapshot, such as node_modules/. */
  kept: string[];
  /** What `setup` last succeeded with. */
  setup?: string;
  /** The commit that a builder's work started from. */
  origin?: string;
  /** The commit and the tags that its clone was last given. */
  head?: string;
  tags?: string[];
  /** An agent or project code has been at work in it since git last looked. */
  wasLent?: boolean;
}

// The operator's own settings must not make the engine's index partial, trusting or blind to modes and links.
const WHOLE_INDEX = [
  'core.sparseCheckout=false',
  'core.splitIndex=false',
  'core.untrackedCache=false',
  'core.ignoreStat=false',
  'core.trustctime=true',
  'core.checkStat=default',
  'core.fileMode=true',
  'core.symlinks=true',
  'core.autocrlf=false',
  'core.safecrlf=false',
  'submodule.recurse=false',
].flatMap((setting) => ['-c', setting]);

const asPattern = (path: string) => `/${path.replace(/[\\*?[ ]/g, '\\$&')}`;

const asExcludes = (paths: string[]) => paths.map((path) => `--exclude=${asPattern(path)}`);

const foldersAbove = (path: string) => [...path.matchAll(/\/(?=.)/g)].map(({ index }) => path.slice(0, index + 1));

/** A folder of project files, which the engine tracks through an index of its own kept outside that folder. */
export class Checkout {
  readonly folder: string;
  readonly objects: BorrowedObjects;
  notes: CheckoutNotes;
  /** How the last reset left things. */
  #clean?: string;

  constructor(
    readonly repository: Repository,
    readonly home: string,
  ) {
    this.folder = join(home, 'code');
    this.objects = new BorrowedObjects(repository, objectsIn(home));
    this.notes = readJson<CheckoutNotes>(join(home, 'notes.json')) ?? { kept: [] };
  }

  note(changes: Partial<CheckoutNotes>): void {
    this.notes = { ...this.notes, ...changes };
    writeWhole(join(this.home, 'notes.json'), JSON.stringify(this.notes));
  }

  /** Leaves exactly the files of `commit`, and the kept paths. */
  async reset(commit: string): Promise<void> {
    const isUntouched = this.#clean === commit + this.#excludes + cloneStamp(makeFolder(this.folder));
    const listUse = ['ls-files', '--modified', '--others', '--directory', ...this.#exceptKept];
    if (isUntouched && !(await this.#git(listUse))) return;

    this.#clean = undefined;
    remove(`${this.#index}.lock`);
    const [tags] = await Promise.all([
      git(this.repository.root, ['for-each-ref', '--format=%(objectname) %(refname)', 'refs/tags'], {
        stripFinalNewline: false,
      }),
      this.#restore(commit).catch(() => {
        makeWritable(this.folder);
        return this.#restore(commit);
      }),
    ]);
    this.objects.widen();
    this.note({ head: commit, tags: tags.match(/^\w+/gm) ?? [] });
    writeClone(this.repository, {
      folder: this.folder,
      objects: this.objects.folder,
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
    // Starting afresh lets go of a file that an earlier snapshot held and that is ignored now.
    if (this.notes.origin) await this.#git(['read-tree', '--reset', this.notes.origin]);
    await this.#stage();
    return this.#git(['write-tree']);
  }

  /** Untracked paths. A wholly untracked folder is one path, unless all it holds is ignored, or among `apart`. */
  async untracked(apart: string[] = []): Promise<string[]> {
    const list = ['ls-files', '-z', '--others', '--directory', '--exclude-standard', ...asExcludes(apart)];
    const variants = [[], ['--ignored'], ['--no-empty-directory']];
    const [plain = [], ignored = [], filled = []] = await Promise.all(
      variants.map(async (flags) => records(await this.#git([...list, ...flags]))),
    );
    const whole = new Set(filled);
    const paths = [...new Set([...plain, ...ignored])].filter(
      (path) => !foldersAbove(path).some((folder) => whole.has(folder)),
    );
    const parents = new Set(paths.flatMap(foldersAbove));
    return paths.filter((path) => !parents.has(path));
  }

  async #restore(commit: string): Promise<void> {
    // Strays go first: through a link in place of a folder, the files that were in it would seem to be there still.
    if (listFolder(this.folder).length > 0) await this.#git(['clean', '-ffdxq', ...this.#exceptKept]);
    await this.#git(['read-tree', '--reset', '-u', commit]);
  }

  async #stage(opened: string[] = []): Promise<void> {
    const [changes, added] = await Promise.all([
      this.#quoted('diff-files', '--name-status', '--no-renames', '--ignore-submodules=dirty'),
      this.#quoted('ls-files', '--others', '--exclude-standard', ...this.#exceptKept),
    ]);
    const pathsWhere = (isGone: boolean) =>
      changes.filter((line) => line.startsWith('D') === isGone).map((line) => line.slice(2));
    await this.#update(['--force-remove', '--stdin'], pathsWhere(true));
    await this.#update(['--add', '--remove', '--replace', '--stdin'], [...pathsWhere(false), ...added]);

    // Git looks inside a repository made in the folder only once something there is tracked. The next round drops it.
    const inner = added.filter((path) => /\/"?$/.test(path) && !opened.includes(path));
    if (inner.length === 0) return;
    const blob = await this.#git(['hash-object', '--stdin'], '');
    const standIns = inner.map((path) => `100644 ${blob}\t${path.replace(/\/("?)$/, '/.dark-factory$1')}`);
    await this.#update(['--index-info'], standIns);
    await this.#stage([...opened, ...inner]);
  }

  get #index(): string {
    return join(this.home, 'index');
  }

  get #excludes(): string {
    return this.notes.kept.map((path) => `${asPattern(path)}\n`).join('');
  }

  /** Only patterns on the command line outrank a `!` in .gitignore. */
  get #exceptKept(): string[] {
    return asExcludes(this.notes.kept);
  }

  /** Lines with paths as git quotes them, so that a name which is not UTF-8 can be handed back. */
  async #quoted(...args: string[]): Promise<string[]> {
    return (await this.#git(['-c', 'core.quotePath=true', ...args])).split('\n').filter(Boolean);
  }

  async #update(options: string[], lines: string[]): Promise<void> {
    if (lines.length > 0) await this.#git(['update-index', ...options], `${lines.join('\n')}\n`);
  }

  #git(args: string[], input?: string): Promise<string> {
    if (this.notes.wasLent) {
      removePipes(this.folder, this.notes.kept);
      this.note({ wasLent: undefined });
    }
    const env = { GIT_DIR: this.repository.gitDir, GIT_WORK_TREE: this.folder, GIT_INDEX_FILE: this.#index };
    return git(this.folder, [...WHOLE_INDEX, ...args], { env, input });
  }
}
