import { existsSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readCache } from './cache-file.ts';
import { listFolder, makeFolder, readText, remove, writeWhole } from './files.ts';
import { git, tryGit } from './git.ts';
import type { Repository } from './repository.ts';

const PACK = ['pack-objects', '--quiet', '--non-empty', '--delta-base-offset', '--missing=allow-any'];
const LIST = ['rev-list', '--objects', '--missing=allow-any', '--ignore-missing', '--stdin'];
const GATHER = ['pack-objects', '--stdin-packs', '--quiet', '--delta-base-offset'];
const MOST_PACKS = 20;
const QUICKLY = ['--window=0', '--compression=1'];

export const objectsIn = (checkoutHome: string): string => join(checkoutHome, 'objects');

/** A folder of packs that holds all that `tips` reach. */
export interface History {
  folder: string;
  tips: string[];
}

/** The object folder that a checkout's clone borrows from. It leads to the whole repository, unless it is narrowed. */
export class BorrowedObjects {
  readonly #packs: string;
  #packed?: string;

  constructor(
    readonly repository: Repository,
    readonly folder: string,
  ) {
    this.#packs = join(folder, 'pack');
  }

  widen(): void {
    this.#leadTo(join(this.repository.gitDir, 'objects'));
  }

  /** Leaves only `history`, and what `commits` reach. */
  async narrow(history: History, commits: string[]): Promise<void> {
    await this.#pack(commits, history.tips);
    this.#leadTo(history.folder);
  }

  /** The history that earlier runs left in `folder`. */
  historyIn(folder: string): History {
    const kept = readCache<{ tips: string[]; shallow: string }>(join(folder, 'tips.json'));
    return { folder, tips: kept?.shallow === this.#shallow ? kept.tips : [] };
  }

  /** Adds to a history what `tips` reach. Many checkouts share it. */
  async extend({ folder, tips: known }: History, tips: string[]): Promise<History> {
    const shallow = this.#shallow;
    await this.#pack(tips, known);
    this.#packed = undefined;
    // Git finds a pack by its index, which sorts first.
    const packs = makeFolder(join(folder, 'pack'));
    for (const name of listFolder(this.#packs).reverse()) renameSync(join(this.#packs, name), join(packs, name));
    writeWhole(join(folder, 'tips.json'), JSON.stringify({ tips, shallow }));
    await this.#gather(folder);
    return { folder, tips };
  }

  /** Each new base adds a pack, and git opens them all. So now and then, all but the largest become one. */
  async #gather(folder: string): Promise<void> {
    const at = (name: string) => join(folder, 'pack', name);
    const packs = listFolder(at('')).filter((name) => /^pack-.*\.pack$/.test(name));
    if (packs.length <= MOST_PACKS) return;
    const sizeOf = (name: string) => statSync(at(name), { throwIfNoEntry: false })?.size ?? 0;
    const small = packs.sort((a, b) => sizeOf(b) - sizeOf(a)).slice(1);
    const options = { env: { GIT_OBJECT_DIRECTORY: folder }, input: `${small.join('\n')}\n` };
    // It fails if another run is doing the same.
    const made = await tryGit(this.repository.root, [...GATHER, ...QUICKLY, at('pack')], options);
    if (!made.ok) return;
    for (const name of small.filter((one) => !made.stdout.includes(one.slice('pack-'.length, -'.pack'.length))))
      for (const kind of ['idx', 'rev', 'pack']) remove(at(name.replace(/pack$/, kind)));
  }

  get #shallow(): string {
    const cut = join(this.repository.gitDir, 'shallow');
    return existsSync(cut) ? readText(cut) : '';
  }

  async #pack(commits: string[], known: string[]): Promise<void> {
    const had = new Set(known);
    const wanted = [...new Set(commits)].filter((commit) => !had.has(commit));
    const input = `${[...wanted, ...known.map((tip) => `^${tip}`)].join('\n')}\n`;
    if (this.#packed === input) return;
    this.#packed = undefined;
    remove(this.#packs);
    this.widen();
    if (wanted.length > 0) await this.#write(input);
    this.#packed = input;
  }

  async #write(revisions: string): Promise<void> {
    const { root } = this.repository;
    // Git builds a pack in the object folder that it is given, which must be on the file system where it ends up.
    const env = { GIT_OBJECT_DIRECTORY: this.folder };
    const pack = [...PACK, ...QUICKLY, join(makeFolder(this.#packs), 'pack')];
    if ((await tryGit(root, [...pack, '--revs'], { env, input: revisions })).ok) return;
    // Only rev-list can pass over a pruned tip, or the trees that a partial clone lacks.
    await git(root, pack, { env, input: await git(root, LIST, { input: revisions, stripFinalNewline: false }) });
  }

  /** This happens twice for every command. Cutting a file short is slow, so slashes cover what a longer path left. */
  #leadTo(objects: string): void {
    const path = join(this.folder, 'info', 'alternates');
    const size = statSync(path, { throwIfNoEntry: false })?.size;
    if (size === undefined) makeFolder(dirname(path));
    const rest = '/'.repeat(Math.max(0, (size ?? 0) - Buffer.byteLength(objects) - 1));
    writeFileSync(path, `${objects}${rest}\n`, { flag: size === undefined ? 'w' : 'r+' });
  }
}
