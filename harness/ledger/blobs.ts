import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ExpectedError } from '../system/errors.ts';
import { writeWhole } from '../system/files.ts';
import { sha256 } from '../system/text.ts';

/** A run's documents, each stored under its SHA-256 and checked against it whenever it is read. */
export class Blobs {
  readonly folder: string;

  constructor(runFolder: string) {
    this.folder = join(runFolder, 'blobs');
  }

  put(text: string): string {
    const hash = sha256(text);
    const path = join(this.folder, hash);
    if (!existsSync(path)) writeWhole(path, text, { flush: true });
    return hash;
  }

  get(hash: string): string {
    const path = join(this.folder, hash);
    if (!existsSync(path)) throw new ExpectedError(`The stored document ${path} is missing.`);
    const bytes = readFileSync(path);
    if (sha256(bytes) !== hash)
      throw new ExpectedError(`The stored document ${path} was changed after it was recorded.`);
    return bytes.toString();
  }
}
