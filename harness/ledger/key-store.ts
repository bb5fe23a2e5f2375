import { createPrivateKey, createPublicKey, generateKeyPairSync, randomUUID } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { codeOf, ExpectedError } from '../system/errors.ts';
import { readText, writeWhole } from '../system/files.ts';
import { pemOf, publicKeyOf, type SigningKey } from './keys.ts';

/** One user's signing key, and the public half of each key that has signed here. */
export class KeyStore {
  readonly path: string;

  constructor(readonly folder: string) {
    this.path = join(folder, 'private.pem');
  }

  /** The key, which is made on first use. */
  open(): SigningKey {
    if (!existsSync(this.path)) this.#create();
    const key = this.#read();
    if (!key) {
      const fix = 'Restore it from a backup, or move it away to have a new one made. Your runs open either way.';
      throw new ExpectedError(`The signing key ${this.path} is not an unencrypted Ed25519 private key. ${fix}`);
    }
    if (!existsSync(this.publicPath(key.id))) writeWhole(this.publicPath(key.id), pemOf(key));
    return key;
  }

  /** Whether the key with this id is the user's, or once was. Asking makes no key. */
  standingOf(id: string): 'present' | 'earlier' | undefined {
    if (existsSync(this.path) && this.#read()?.id === id) return 'present';
    return existsSync(this.publicPath(id)) ? 'earlier' : undefined;
  }

  publicPath(id: string): string {
    return join(this.folder, `${id}.pub`);
  }

  /** Stands for a run that began signed, so that rewriting it whole cannot pass it off as an old, unsigned one. */
  markPath(runFolder: string): string {
    return join(this.folder, 'runs', `${basename(dirname(dirname(runFolder)))}-${basename(runFolder)}`);
  }

  #read(): SigningKey | undefined {
    const text = readText(this.path);
    try {
      const secret = createPrivateKey(text);
      return secret.asymmetricKeyType === 'ed25519' ? { ...publicKeyOf(createPublicKey(secret)), secret } : undefined;
    } catch {
      return undefined;
    }
  }

  /** A link appears whole and replaces nothing, so racers all end up with the winner's key. */
  #create(): void {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const draft = join(this.folder, `.draft-${randomUUID()}`);
    const pem = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
    try {
      writeFileSync(draft, pem, { mode: 0o600, flush: true });
      linkSync(draft, this.path);
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    } finally {
      rmSync(draft, { force: true });
    }
  }
}
