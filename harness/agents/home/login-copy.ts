import { readdirSync, realpathSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { claim } from '../../system/claim.ts';
import { makeFolder } from '../../system/files.ts';
import { keepSecret } from '../../system/mask.ts';
import { sha256 } from '../../system/text.ts';
import { isInstructionFile } from '../instructions.ts';
import { overwriteLeft, readLeft, withLeftFile } from '../process/left-file.ts';
import { tokensIn, withTokensOf } from './login-tokens.ts';
import { compareDates, isRefreshOf, withBothRefreshes } from './login-versions.ts';
import { inRealHome, readIfThere } from './real-home.ts';

export interface LoginPaths {
  real: string;
  /** In the agent's hands. No part of this path is a link, unless the agent has made it one. */
  copy: string;
  /** Holds what both held when they last agreed, for whoever must reconcile them if this process is killed. */
  agreed: string;
}

/** One login file, and its copy in a private home. */
export class LoginCopy {
  readonly real: string;
  readonly copy: string;
  /** What both held when they last agreed. */
  #base: Buffer;
  /** The login that this call started with, or last refreshed itself. */
  #own: Buffer;

  private constructor(
    readonly paths: LoginPaths,
    base: Buffer,
  ) {
    this.real = paths.real;
    this.copy = paths.copy;
    this.#base = base;
    this.#own = base;
    keepSecret(tokensIn(base.toString()));
  }

  static make(paths: LoginPaths, content: Buffer): LoginCopy {
    for (const path of [paths.copy, paths.agreed]) writeSecret(path, content);
    return new LoginCopy(paths, content);
  }

  /** The copy that another process made, if it is still there. */
  static leftAt(paths: LoginPaths): LoginCopy | undefined {
    const base = readIfThere(paths.agreed);
    return base && new LoginCopy(paths, base);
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

  /** The agreed login with the copy's tokens. Undefined for a copy that is gone, or may be half written. */
  #offered(): Buffer | undefined {
    const mine = readLeft(this.copy);
    if (mine?.equals(this.#base)) return mine;
    if (!mine || !isRefreshOf(this.#base, mine)) return undefined;
    const offered = withTokensOf(this.#base, mine, basename(this.copy));
    if (!offered) throw new Error('it is not text, so a new token cannot be told from a new setting');
    return offered;
  }

  #refreshed(): Buffer | undefined {
    const mine = this.#offered();
    return mine?.equals(this.#base) ? undefined : mine;
  }

  /** A refresh elsewhere has used up the refresh token that this copy holds. */
  #takeReal(): void {
    const theirs = readIfThere(this.real);
    if (!theirs || theirs.equals(this.#base) || !isRefreshOf(this.#base, theirs)) return;
    if (this.#offered()?.equals(this.#base) && overwriteLeft(this.copy, theirs)) this.#agreeOn(theirs);
  }

  #giveBack(): void {
    const [mine, theirs] = [this.#refreshed(), readIfThere(this.real)];
    // A user who has logged out, or in by other means, stays so.
    if (!mine || !theirs || !isRefreshOf(this.#base, theirs)) return;
    const writtenAt = withLeftFile(this.copy, (_, { mtimeMs }) => mtimeMs) ?? 0;
    const writtenLater = () => theirs.equals(this.#base) || writtenAt > statSync(this.real).mtimeMs;
    const order = compareDates(mine, theirs);
    const mineWins = order === 0 ? writtenLater() : order > 0;
    const bothChanged = !theirs.equals(this.#base);
    const [winner, loser] = mineWins ? [mine, theirs] : [theirs, mine];
    const kept = bothChanged ? withBothRefreshes(this.#base, winner, loser) : winner;
    if (!kept.equals(theirs)) writeSecret(this.real, kept);
    if (!kept.equals(mine)) overwriteLeft(this.copy, kept);
    this.#agreeOn(kept);
    if (mineWins) this.#own = kept;
  }

  #agreeOn(content: Buffer): void {
    this.#base = content;
    keepSecret(tokensIn(content.toString()));
    writeSecret(this.paths.agreed, content);
  }
}

/** Copies the file at `path` under the real home, or each file in that folder, into `home`. */
export function copyLogin(path: string, home: string, agreed: string): LoginCopy[] {
  const real = inRealHome(path);
  const stats = statSync(real, { throwIfNoEntry: false });
  if (stats?.isDirectory()) {
    return readdirSync(real, { withFileTypes: true })
      .filter((entry) => !entry.isSymbolicLink() && !isInstructionFile(entry.name))
      .flatMap(({ name }) => copyLogin(join(path, name), home, agreed));
  }
  const content = stats?.isFile() && readIfThere(real);
  if (!content) return [];
  return [LoginCopy.make({ real: realpathSync(real), copy: join(home, path), agreed: join(agreed, path) }, content)];
}

function writeSecret(path: string, content: Buffer): void {
  const partial = join(makeFolder(dirname(path)), `.partial-login-${process.pid}`);
  writeFileSync(partial, content, { mode: 0o600 });
  renameSync(partial, path);
}
