import { lstatSync, readdirSync, realpathSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { claim } from '../../system/claim.ts';
import { makeFolder } from '../../system/files.ts';
import { sha256 } from '../../system/text.ts';
import { isInstructionFile } from '../instructions.ts';
import { compareDates, isRefreshOf, withBothRefreshes } from './login-versions.ts';
import { inRealHome, readIfThere } from './real-home.ts';

/** One login file, and its copy in a private home. */
export class LoginCopy {
  /** What both held when they last agreed. */
  #base: Buffer;
  /** The login that this call started with, or last refreshed itself. */
  #own: Buffer;

  constructor(
    readonly real: string,
    readonly copy: string,
    content: Buffer,
  ) {
    this.#base = content;
    this.#own = content;
    writeSecret(copy, content);
  }

  get wasRefreshedElsewhere(): boolean {
    const theirs = readIfThere(this.real);
    return theirs !== undefined && !theirs.equals(this.#own) && isRefreshOf(this.#own, theirs);
  }

  /** Carries a refresh in either direction. Returns false if another process holds the lock, so that it must be tried again. */
  reconcile(locks: string): boolean {
    if (!this.#refreshed()) {
      this.#takeReal();
      return true;
    }
    const release = claim(join(locks, sha256(this.real).slice(0, 16)), () => false);
    if (!release) return false;
    try {
      this.#giveBack();
    } finally {
      release();
    }
    return true;
  }

  #refreshed(): Buffer | undefined {
    // A link in the copy's place could pass any file off as the login.
    const mine = lstatSync(this.copy, { throwIfNoEntry: false })?.isFile() ? readIfThere(this.copy) : undefined;
    return mine && !mine.equals(this.#base) && isRefreshOf(this.#base, mine) ? mine : undefined;
  }

  /** A refresh elsewhere has used up the refresh token that this copy holds. */
  #takeReal(): void {
    const theirs = readIfThere(this.real);
    if (!theirs || theirs.equals(this.#base) || !isRefreshOf(this.#base, theirs)) return;
    // Anything else in the copy may be a refresh that is half written.
    if (!readIfThere(this.copy)?.equals(this.#base)) return;
    writeSecret(this.copy, theirs);
    this.#base = theirs;
  }

  #giveBack(): void {
    const [mine, theirs] = [this.#refreshed(), readIfThere(this.real)];
    // A user who has logged out, or in by other means, stays so.
    if (!mine || !theirs || !isRefreshOf(this.#base, theirs)) return;
    const writtenLater = () => theirs.equals(this.#base) || statSync(this.copy).mtimeMs > statSync(this.real).mtimeMs;
    const order = compareDates(mine, theirs);
    const mineWins = order === 0 ? writtenLater() : order > 0;
    const bothChanged = !theirs.equals(this.#base);
    const [winner, loser] = mineWins ? [mine, theirs] : [theirs, mine];
    const kept = bothChanged ? withBothRefreshes(this.#base, winner, loser) : winner;
    if (!kept.equals(theirs)) writeSecret(this.real, kept);
    if (!kept.equals(mine)) writeSecret(this.copy, kept);
    this.#base = kept;
    if (mineWins) this.#own = kept;
  }
}

/** Copies the file at `path` under the real home, or each file in that folder, into `home`. */
export function copyLogin(path: string, home: string): LoginCopy[] {
  const real = inRealHome(path);
  const stats = statSync(real, { throwIfNoEntry: false });
  if (stats?.isDirectory()) {
    return readdirSync(real, { withFileTypes: true })
      .filter((entry) => !entry.isSymbolicLink() && !isInstructionFile(entry.name))
      .flatMap(({ name }) => copyLogin(join(path, name), home));
  }
  const content = stats?.isFile() && readIfThere(real);
  return content ? [new LoginCopy(realpathSync(real), join(home, path), content)] : [];
}

function writeSecret(path: string, content: Buffer): void {
  const partial = join(makeFolder(dirname(path)), `.partial-login-${process.pid}`);
  writeFileSync(partial, content, { mode: 0o600 });
  renameSync(partial, path);
}
