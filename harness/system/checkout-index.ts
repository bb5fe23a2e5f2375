import { randomUUID } from 'node:crypto';
import { existsSync, linkSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { makeFolder, remove } from './files.ts';
import { asSettings, type GitOptions, git } from './git.ts';
import { lfsSettings } from './lfs.ts';
import { endOrphans, noteTree } from './process-group.ts';
import { MARK_VARIABLE } from './process-tree.ts';
import { SUBMODULE } from './tree-edit.ts';

// The operator's own settings must not make the engine's index partial, trusting or blind to modes and links.
const WHOLE_INDEX = asSettings([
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
  'index.version=2',
  'submodule.recurse=false',
]);

const SUBMODULE_MODE = Buffer.from(Number.parseInt(SUBMODULE, 8).toString(16).padStart(8, '0'), 'hex');

interface Staging {
  /** Options of `ls-files` that leave untracked paths out. */
  except: string[];
  /** Notes what each file holds without storing it. */
  isTrial?: boolean;
}

/** The engine's own index of a folder. It is kept in `home`, out of reach of whatever works in that folder. */
export class CheckoutIndex {
  readonly file: string;
  readonly #writers: string;
  readonly #mark = randomUUID();
  readonly #settings = [...WHOLE_INDEX, ...lfsSettings()];

  constructor(
    readonly gitDir: string,
    readonly folder: string,
    readonly home: string,
  ) {
    this.file = join(home, 'index');
    this.#writers = join(home, 'writers');
  }

  // These two look at its bytes, which spares a plain repository a process. A chance match only costs that process.
  get mayHoldSubmodules(): boolean {
    return readFileSync(this.file).includes(SUBMODULE_MODE);
  }

  get mayConvertFiles(): boolean {
    return readFileSync(this.file).includes('.gitattributes');
  }

  /** Runs work that writes. Git outlives a killed engine, so one that is still at work here is ended first. */
  async writing<T>(work: () => Promise<T>): Promise<T> {
    if (existsSync(this.#writers)) endOrphans(this.#writers);
    remove(`${this.file}.lock`);
    makeFolder(this.home);
    noteTree(this.#writers, this.#mark);
    try {
      return await work();
    } finally {
      remove(this.#writers);
    }
  }

  /** Makes the index hold `commit`, even if a power cut has garbled it. */
  async load(commit: string): Promise<void> {
    await this.write(['read-tree', '--reset', commit]).catch(() => {
      remove(this.file);
      return this.write(['read-tree', commit]);
    });
  }

  /** Brings the index up to what the folder holds, less ignored paths. */
  async stage(staging: Staging, opened: string[] = []): Promise<void> {
    const [changes, added] = await Promise.all([
      this.#quoted('diff-files', '--raw', '--no-renames', '--ignore-submodules=dirty'),
      this.#quoted('ls-files', '--others', '--exclude-standard', ...staging.except),
    ]);
    const isGone = (line: string) => line.includes(' D\t');
    const touched = changes.filter((line) => !isGone(line));
    const unchanged = await this.#asCheckedOut(touched);
    const edited = touched.map(pathOf).filter((path) => !unchanged.has(path));
    await this.#update(['--force-remove', '--stdin'], changes.filter(isGone).map(pathOf));
    const options = ['--add', '--remove', '--replace', ...(staging.isTrial ? ['--info-only'] : []), '--stdin'];
    await this.#update(options, [...edited, ...added]);

    // Git looks inside a repository made in the folder only once something there is tracked. The next round drops it.
    const inner = added.filter((path) => /\/"?$/.test(path) && !opened.includes(path));
    if (inner.length === 0) return;
    const blob = await this.read(['hash-object', '--stdin'], { input: '' });
    const standIns = inner.map((path) => `100644 ${blob}\t${path.replace(/\/("?)$/, '/.dark-factory$1')}`);
    await this.#update(['--index-info'], standIns);
    await this.stage(staging, [...opened, ...inner]);
  }

  /** The paths in which the folder differs from the index. Nothing is stored, and the index stays as it is. */
  async differences(except: string[]): Promise<string[]> {
    const listing = () => this.#quoted('ls-files', '--stage');
    const aside = `${this.file}.aside`;
    remove(aside);
    // Git replaces an index, and never writes into one.
    linkSync(this.file, aside);
    try {
      const before = new Set(await listing());
      await this.stage({ except, isTrial: true });
      const changed = (await listing()).filter((entry) => !before.delete(entry));
      return [...new Set([...changed, ...before].map(pathOf))];
    } finally {
      renameSync(aside, this.file);
    }
  }

  read(args: string[], options: GitOptions = {}, folder = this.folder): Promise<string> {
    const env = { GIT_DIR: this.gitDir, GIT_WORK_TREE: folder, GIT_INDEX_FILE: this.file };
    return git(folder, [...this.#settings, ...args], { ...options, env: { ...options.env, ...env } });
  }

  write(args: string[], input?: string): Promise<string> {
    return this.read(args, { input, env: { [MARK_VARIABLE]: this.#mark } });
  }

  /**
   * Those of `changes` that hold just what was committed, or what a checkout makes of that. Where a file was committed
   * against its attributes, or a filter's output varies, staging it would make a change that nobody made.
   */
  async #asCheckedOut(changes: string[]): Promise<Set<string>> {
    const files = changes.filter((line) => /^:(100\d+) \1 /.test(line));
    if (files.length === 0 || !this.mayConvertFiles) return new Set();
    const input = `${files.map(pathOf).join('\n')}\n`;
    const hashes = async (folder: string) =>
      (await this.read(['hash-object', '--no-filters', '--stdin-paths'], { input }, folder)).split('\n');
    const fresh = join(this.home, 'fresh');
    const [now, checkedOut] = await Promise.all([
      hashes(this.folder),
      this.write(['checkout-index', '--force', `--prefix=${makeFolder(fresh)}/`, '--stdin'], input)
        .then(() => hashes(fresh))
        .catch((): string[] => [])
        .finally(() => remove(fresh)),
    ]);
    return new Set(files.filter((line, at) => [line.split(' ')[2], checkedOut[at]].includes(now[at])).map(pathOf));
  }

  /** Lines with paths as git quotes them, so that a name which is not UTF-8 can be handed back. */
  async #quoted(...args: string[]): Promise<string[]> {
    return (await this.read(['-c', 'core.quotePath=true', ...args])).split('\n').filter(Boolean);
  }

  async #update(options: string[], lines: string[]): Promise<void> {
    if (lines.length === 0) return;
    await this.write(['-c', 'core.fsyncMethod=batch', 'update-index', ...options], `${lines.join('\n')}\n`);
  }
}

const pathOf = (line: string) => line.slice(line.indexOf('\t') + 1);
