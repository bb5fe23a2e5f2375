import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildsFor } from '../../artifacts/suite/builds.ts';
import type { Edits } from '../../artifacts/suite/files.ts';
import type { Checkout } from '../../system/checkout.ts';
import { ExpectedError } from '../../system/errors.ts';
import { fromTop } from '../../system/repository.ts';
import { TreeFiles } from '../../system/tree-files.ts';
import { setBuildAside } from '../checkouts/build-folder.ts';
import { prepare } from '../checkouts/prepare.ts';
import { SetupGuard } from '../checkouts/setup-guard.ts';
import type { Site } from '../line/site.ts';
import { type CommandResult, measureAll } from '../verification.ts';

const FIRST_PATIENCE_MS = 20 * 60_000;

/** One run of some commands on a tree that is made for it. */
export interface Experiment {
  /** Names its logs. */
  name: string;
  commit: string;
  /** The commit whose `setup` it runs with. */
  dependencies: string;
  /** Changes to regular files of `commit`. */
  edits?: Edits;
  role?: 'verify' | 'check';
  /** The builds that come before them in `verify` are run too, and left out of the results. */
  commands?: string[];
}

/** A judge's checkout, in which each run starts clean, whatever the one before it did. */
export class Rig {
  readonly guard: SetupGuard;
  /** How long a command may take. The base's code may be the very hang that a task is to mend. */
  patienceMs = FIRST_PATIENCE_MS;
  readonly #files = new Map<string, Promise<TreeFiles>>();
  #dependencies?: string;

  constructor(
    readonly site: Site,
    readonly checkout: Checkout,
    /** The commit that the checkout has been prepared for, if any. */
    prepared?: string,
  ) {
    this.guard = new SetupGuard(checkout);
    this.#dependencies = prepared;
  }

  get verify(): string[] {
    return this.site.config.verify.map(({ run }) => run);
  }

  /** Those that write a report. If none does, any of them may be the one that runs the tests. */
  get testCommands(): string[] {
    const reporting = this.verify.filter((command) => command.includes('DF_REPORT'));
    return reporting.length > 0 ? reporting : this.verify;
  }

  filesOf(commit: string): Promise<TreeFiles> {
    const files = this.#files.get(commit) ?? TreeFiles.of(this.site.repository, commit, this.checkout.folder);
    this.#files.set(commit, files);
    return files;
  }

  /** Where a path that the project names is in the checkout. */
  fileAt(path: string): string {
    return join(this.checkout.folder, fromTop(this.site.repository, path));
  }

  async run({ name, commit, dependencies, edits, role = 'verify', commands }: Experiment): Promise<CommandResult[]> {
    const putBack = this.#dependencies === dependencies ? setBuildAside(this.checkout) : undefined;
    const failed = await this.lay(commit, dependencies);
    putBack?.();
    if (failed)
      throw new ExpectedError(`\`setup\` ${failed.how} when it was run again:\n${failed.output.slice(-1500)}`);
    for (const [path, text] of edits ?? []) this.#edit(this.fileAt(path), text);
    const site = { ...this.site, logFor: () => this.site.logFor(name) };
    const wanted = commands ?? this.verify;
    const builds = buildsFor(wanted, this.verify);
    const all =
      role === 'verify'
        ? this.verify.filter((one) => builds.includes(one) || wanted.includes(one))
        : [...builds, ...wanted];
    const results = await this.guard.around(() => measureAll(site, this.checkout, role, all, this.patienceMs));
    return results.filter(({ command }) => !builds.includes(command));
  }

  /** Leaves `commit` in the checkout, with what `setup` installs for `dependencies`. Returns how that ended, if it failed. */
  async lay(commit: string, dependencies = commit) {
    const { site, checkout } = this;
    if (this.#dependencies !== dependencies || !checkout.notes.setup || site.config.copy.length > 0) {
      this.#dependencies = undefined;
      this.guard.forget();
      const failed = await prepare(site, checkout, dependencies);
      if (failed) return failed;
      this.#dependencies = dependencies;
    }
    return void (await checkout.reset(commit));
  }

  #edit(file: string, text: string | null): void {
    if (text === null) rmSync(file, { force: true });
    else {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text);
    }
  }
}
