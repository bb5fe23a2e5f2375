import { lstatSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { BorrowedObjects, objectsIn } from './borrowed-objects.ts';
import { readCache } from './cache-file.ts';
import { CheckoutIndex } from './checkout-index.ts';
import { CheckoutSubmodules } from './checkout-submodules.ts';
import { cloneStamp, writeClone } from './clone.ts';
import { listFolder, makeFolder, makeWritable, writeWhole } from './files.ts';
import { git, records } from './git.ts';
import { removePipes } from './pipes.ts';
import type { Repository } from './repository.ts';
import type { Submodule } from './submodules.ts';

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
  /** Those of that commit. */
  submodules?: Submodule[];
  /** Work inside them that the last snapshot could not hold. */
  unsaved?: string[];
  /** The last snapshot, where files pass through filters. */
  filtered?: string;
}

/** Where a submodule's checkout stands within its parent's. */
export interface Nesting {
  folder: string;
  objects: string;
}

const asPattern = (path: string) => `/${path.replace(/[\\*?[ ]/g, '\\$&')}`;

const asExcludes = (paths: string[]) => paths.map((path) => `--exclude=${asPattern(path)}`);

const foldersAbove = (path: string) => [...path.matchAll(/\/(?=.)/g)].map(({ index }) => path.slice(0, index + 1));

/** A folder of project files, which the engine tracks through an index of its own kept outside that folder. */
export class Checkout {
  readonly folder: string;
  readonly objects: BorrowedObjects;
  readonly submodules: CheckoutSubmodules;
  notes: CheckoutNotes;
  readonly #index: CheckoutIndex;
  /** The refs that its clone is given. A submodule can be moved to any commit that was published. */
  readonly #refs: string[];
  /** How the last reset left things. */
  #clean?: string;

  constructor(
    readonly repository: Repository,
    readonly home: string,
    nesting?: Nesting,
  ) {
    this.folder = nesting?.folder ?? join(home, 'code');
    this.objects = new BorrowedObjects(repository, nesting?.objects ?? objectsIn(home));
    this.submodules = new CheckoutSubmodules(this, (...given) => new Checkout(...given));
    this.notes = readCache<CheckoutNotes>(join(home, 'notes.json')) ?? { kept: [] };
    this.#index = new CheckoutIndex(repository.gitDir, this.folder, home);
    this.#refs = nesting ? ['refs/remotes', 'refs/tags'] : ['refs/tags'];
  }

  note(changes: Partial<CheckoutNotes>): void {
    this.notes = { ...this.notes, ...changes };
    writeWhole(join(this.home, 'notes.json'), JSON.stringify(this.notes));
  }

  /** Leaves exactly the files of `commit` and of its submodules, and the kept paths. */
  async reset(commit: string): Promise<void> {
    const isUntouched = this.#clean === commit + this.#excludes + cloneStamp(makeFolder(this.folder));
    const listUse = ['ls-files', '--modified', '--others', '--directory', ...this.#exceptKept];
    this.#makeSafe();
    if (!isUntouched || (await this.#index.read(listUse))) await this.#index.writing(() => this.#layOut(commit));
    await this.submodules.reset();
  }

  /** Stores what the folder holds now, less ignored and kept paths, and returns its tree. */
  snapshot(): Promise<string> {
    return this.#examining(this.notes.origin, async () => {
      await this.#index.stage({ except: this.#exceptKept });
      const tree = await this.#steady(await this.#index.write(['write-tree']));
      if (this.notes.submodules) this.note({ unsaved: await this.submodules.unsaved(tree) });
      this.#keepProjectFolder();
      return tree;
    });
  }

  /** The paths in which the folder and its submodules differ from `commit`. It stores nothing. */
  editsSince(commit: string): Promise<string[]> {
    return this.#examining(commit, async () => [
      ...(await this.#index.differences(this.#exceptKept)),
      ...(this.notes.submodules ? await this.submodules.unsaved(commit) : []),
    ]);
  }

  /** Untracked paths. A wholly untracked folder is one path, unless all it holds is ignored, or among `apart`. */
  async untracked(apart: string[] = []): Promise<string[]> {
    this.#makeSafe();
    const list = ['ls-files', '-z', '--others', '--directory', '--exclude-standard', ...asExcludes(apart)];
    const variants = [[], ['--ignored'], ['--no-empty-directory']];
    const [plain = [], ignored = [], filled = []] = await Promise.all(
      variants.map(async (flags) => records(await this.#index.read([...list, ...flags]))),
    );
    const whole = new Set(filled);
    const paths = [...new Set([...plain, ...ignored])].filter(
      (path) => !foldersAbove(path).some((folder) => whole.has(folder)),
    );
    const parents = new Set(paths.flatMap(foldersAbove));
    return [...paths.filter((path) => !parents.has(path)), ...(await this.submodules.untracked())];
  }

  async #layOut(commit: string): Promise<void> {
    this.#clean = undefined;
    const [tags] = await Promise.all([
      git(this.repository.root, ['for-each-ref', '--format=%(objectname) %(refname)', ...this.#refs], {
        stripFinalNewline: false,
      }),
      this.#restore(commit).catch(async () => {
        makeWritable(this.folder);
        await this.#index.load(commit);
        return this.#restore(commit);
      }),
    ]);
    const submodules = this.#index.mayHoldSubmodules ? await this.submodules.find(commit) : undefined;
    if (this.submodules.removeAllBut(submodules)) await this.#restore(commit);
    this.objects.widen();
    this.note({ head: commit, tags: tags.match(/^\w+/gm) ?? [], submodules, unsaved: undefined, filtered: undefined });
    writeClone(this.repository, {
      folder: this.folder,
      objects: this.objects.folder,
      head: commit,
      index: this.#index.file,
      tags,
      excludes: this.#excludes,
    });
    this.#clean = commit + this.#excludes + cloneStamp(this.folder);
  }

  async #restore(commit: string): Promise<void> {
    // Strays go first: through a link in place of a folder, the files that were in it would seem to be there still.
    if (listFolder(this.folder).length > 0) await this.#index.write(['clean', '-ffdxq', ...this.#exceptKept]);
    await this.#index.write(['read-tree', '--reset', '-u', commit]);
  }

  /** A filter that encrypts may never give the same bytes twice. The same files must still give the same snapshot. */
  async #steady(tree: string): Promise<string> {
    const { filtered } = this.notes;
    if (tree === filtered || !this.#index.mayConvertFiles) return tree;
    const isLoaded =
      filtered &&
      (await this.#index.write(['read-tree', '--reset', filtered]).then(
        () => true,
        () => false,
      ));
    if (isLoaded && (await this.#index.differences(this.#exceptKept)).length === 0) return filtered;
    this.note({ filtered: tree });
    return tree;
  }

  /** The next worker starts there, even if the last one removed it. */
  #keepProjectFolder(): void {
    const { project } = this.repository;
    for (const path of project ? foldersAbove(`${project}/.`) : []) {
      const folder = resolve(this.folder, path);
      if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) return;
      makeFolder(folder);
    }
  }

  #examining<T>(start: string | undefined, work: () => Promise<T>): Promise<T> {
    this.#clean = undefined;
    this.#makeSafe();
    return this.#index.writing(async () => {
      // Starting afresh lets go of a file that an earlier snapshot held and that is ignored now.
      if (start) await this.#index.load(start);
      return work();
    });
  }

  get #excludes(): string {
    return this.notes.kept.map((path) => `${asPattern(path)}\n`).join('');
  }

  /** Only patterns on the command line outrank a `!` in .gitignore. */
  get #exceptKept(): string[] {
    return asExcludes(this.notes.kept);
  }

  #makeSafe(): void {
    if (!this.notes.wasLent) return;
    removePipes(this.folder, this.notes.kept);
    this.note({ wasLent: undefined });
  }
}
