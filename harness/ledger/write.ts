import { appendFileSync, closeSync, constants, fdatasyncSync, ftruncateSync, openSync, writeSync } from 'node:fs';
import { writeWhole } from '../system/files.ts';
import type { Entry, RunEvent } from '../workflow/events.ts';
import { asStored, canonicalJson } from './canonical.ts';
import type { SigningKey } from './keys.ts';
import { type Head, MerkleTree } from './merkle.ts';
import { closing, headPath, type Log, ledgerPath, OPENING, runOf, type Stamped, signaturesPath } from './read.ts';
import { SIGNATURE_BYTES, type SignedHead, signHead } from './signed-head.ts';

export { canonicalJson };

/** Appends to a run's ledger, and signs it. Only the holder of the run's lock may have one. */
export class LedgerWriter {
  readonly entries: Stamped[];
  readonly tree: MerkleTree;
  readonly #file: number;
  readonly #signatures: number;
  #signer?: string;
  #unflushed?: SignedHead;
  /** After a failed write the file is behind the tree, so writing anything more would damage the ledger for good. */
  #failure?: unknown;

  constructor(
    readonly folder: string,
    readonly key: SigningKey,
    log?: Log,
  ) {
    this.#file = openSync(ledgerPath(folder), 'a');
    ftruncateSync(this.#file, log?.length ?? 0);
    this.#signatures = openSync(signaturesPath(folder), constants.O_WRONLY | constants.O_CREAT);
    this.entries = [...(log?.entries ?? [])];
    this.tree = log?.tree ?? new MerkleTree();
    this.#signer = log?.signed?.key.id;
    this.#unflushed = log?.signed?.head;
  }

  /** Returns the entry exactly as a later reader will see it. */
  append(event: RunEvent): Entry {
    if (this.#failure) throw this.#failure;
    const signer = this.#signer === this.key.id ? undefined : this.key.id;
    const entry: Stamped = asStored({ ...event, signer, seq: this.tree.size + 1, at: new Date().toISOString() });
    const leaf = canonicalJson(entry);
    this.tree.append(Buffer.from(leaf));
    this.entries.push(entry);
    const head = signHead({ run: runOf(this.entries), ...this.head() }, this.key);
    try {
      // The signature goes first, so that a killed process leaves no record without one.
      const signature = Buffer.from(head.signature, 'base64');
      writeSync(this.#signatures, signature, 0, SIGNATURE_BYTES, (head.size - 1) * SIGNATURE_BYTES);
      appendFileSync(this.#file, OPENING + leaf + closing(head.root));
    } catch (error) {
      this.#failure = error;
      throw error;
    }
    this.#unflushed = head;
    this.#signer = this.key.id;
    // Readers learn of a new key from head.json.
    if (signer) this.flush();
    return entry;
  }

  head(): Head {
    return this.tree.head();
  }

  /** Makes what was appended durable. Called before each effect, and before each wait. */
  flush(): void {
    if (this.#failure || !this.#unflushed) return;
    fdatasyncSync(this.#file);
    writeWhole(headPath(this.folder), canonicalJson(this.#unflushed));
    // An earlier head's signature would let the ledger be cut back to it.
    ftruncateSync(this.#signatures);
    this.#unflushed = undefined;
  }

  close(): void {
    this.flush();
    closeSync(this.#file);
    closeSync(this.#signatures);
  }
}
