import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { Checkout, Nesting } from './checkout.ts';
import { CheckoutIndex } from './checkout-index.ts';
import { listFolder, makeFolder, remove } from './files.ts';
import { removePipes } from './pipes.ts';
import { findRevision, type Repository } from './repository.ts';
import { realPath } from './sandbox/paths.ts';
import { movedSubmodules, pointersIn, type Submodule, submodulesOf } from './submodules.ts';
import { sha256 } from './text.ts';

type Open = (repository: Repository, home: string, nesting: Nesting) => Checkout;

const identityOf = ({ path, copy }: Submodule) => sha256(`${path}\0${copy?.gitDir}`).slice(0, 12);

/**
 * The submodules in a checkout. One that the operator has a copy of is lent, as a checkout of its own.
 * Any other is empty, unless `setup` fills it: then it is a kept path.
 */
export class CheckoutSubmodules {
  readonly #opened = new Map<string, Checkout>();
  #found?: { commit: string; submodules: Submodule[] };

  constructor(
    readonly parent: Checkout,
    readonly open: Open,
  ) {}

  /** Nested ones too. */
  get lent(): Checkout[] {
    return this.#all.flatMap((submodule) => {
      const checkout = this.#checkoutOf(submodule);
      return checkout ? [checkout, ...checkout.submodules.lent] : [];
    });
  }

  async find(commit: string): Promise<Submodule[] | undefined> {
    // One that is missing may have been fetched since.
    if (this.#found?.commit !== commit || this.#found.submodules.some(({ copy }) => !copy))
      this.#found = { commit, submodules: await submodulesOf(this.parent.repository, commit) };
    return this.#found.submodules.length > 0 ? this.#found.submodules : undefined;
  }

  /** Git leaves a former submodule's files where they are. Returns whether there were any. */
  removeAllBut(wanted: Submodule[] = []): boolean {
    const former = this.#all.filter((one) => !wanted.map(identityOf).includes(identityOf(one)));
    for (const submodule of former) {
      if (this.#isInPlace(submodule)) remove(this.#folderOf(submodule));
      remove(this.#homeOf(submodule));
      this.#opened.delete(identityOf(submodule));
    }
    return former.length > 0;
  }

  async reset(): Promise<void> {
    const { kept } = this.parent.notes;
    for (const submodule of this.#all) {
      const [folder, inside] = [this.#folderOf(submodule), `${submodule.path}/`];
      const checkout = this.#checkoutOf(submodule);
      if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() || !(checkout || kept.includes(inside)))
        remove(folder);
      makeFolder(folder);
      if (!checkout) await this.#inUnlent(submodule, (index) => index.stage({ except: [], isTrial: true }));
      else {
        const own = kept.flatMap((path) => (path.startsWith(inside) && path.slice(inside.length)) || []);
        if (String(own) !== String(checkout.notes.kept) || !checkout.notes.head) checkout.note({ kept: own });
        await checkout.reset(submodule.commit);
      }
    }
  }

  async untracked(): Promise<string[]> {
    const paths: string[] = [];
    for (const submodule of this.#all.filter((one) => this.#isInPlace(one))) {
      const filled = listFolder(this.#folderOf(submodule)).length > 0 ? [''] : [];
      const within = (await this.#checkoutOf(submodule)?.untracked()) ?? filled;
      paths.push(...within.map((path) => `${submodule.path}/${path}`));
    }
    return paths;
  }

  /** What has been done in them that `tree` does not hold: edits, moves to commits that the operator lacks, and renames. */
  async unsaved(tree: string): Promise<string[]> {
    const { repository, notes } = this.parent;
    const pointers = await pointersIn(repository, tree);
    // At a new path, a submodule would be staged as ordinary files.
    const isAnyGone = this.#all.some(({ path }) => !pointers.has(path));
    const moved = isAnyGone && notes.head ? await movedSubmodules(repository, notes.head, tree) : [];
    const paths = moved.filter((path) => !pointers.has(path));
    for (const submodule of this.#all.filter((one) => this.#isInPlace(one))) {
      const { path, copy } = submodule;
      const commit = pointers.get(path);
      if (!commit) continue;
      if (commit !== submodule.commit && !(copy && (await findRevision(copy, commit)))) paths.push(path);
      else {
        const edits = await (this.#checkoutOf(submodule)?.editsSince(commit) ??
          this.#inUnlent(submodule, (index) => index.differences([])));
        paths.push(...edits.map((edit) => `${path}/${edit}`));
      }
    }
    return paths;
  }

  get #all(): Submodule[] {
    return this.parent.notes.submodules ?? [];
  }

  #checkoutOf(submodule: Submodule): Checkout | undefined {
    if (!submodule.copy) return undefined;
    const identity = identityOf(submodule);
    const nesting = {
      folder: this.#folderOf(submodule),
      objects: join(this.parent.objects.folder, 'modules', identity),
    };
    const checkout = this.#opened.get(identity) ?? this.open(submodule.copy, this.#homeOf(submodule), nesting);
    this.#opened.set(identity, checkout);
    return checkout;
  }

  /** No commit of one that is not lent can be read, so its index holds what the last reset found there. */
  #inUnlent<T>(submodule: Submodule, work: (index: CheckoutIndex) => Promise<T>): Promise<T> {
    const folder = this.#folderOf(submodule);
    const index = new CheckoutIndex(this.parent.repository.gitDir, folder, this.#homeOf(submodule));
    if (listFolder(folder).length > 0) removePipes(folder, []);
    return index.writing(async () => {
      if (!existsSync(index.file)) await index.write(['read-tree', '--empty']);
      return work(index);
    });
  }

  /** Whether its folder is there, with no link on the way. */
  #isInPlace(submodule: Submodule): boolean {
    const folder = this.#folderOf(submodule);
    const expected = join(realPath(this.parent.folder) ?? '', submodule.path);
    return realPath(folder) === expected && lstatSync(folder).isDirectory();
  }

  #folderOf({ path }: Submodule): string {
    return join(this.parent.folder, path);
  }

  #homeOf(submodule: Submodule): string {
    return join(this.parent.home, 'modules', identityOf(submodule));
  }
}
