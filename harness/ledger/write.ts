import { appendFileSync, closeSync, constants, fdatasyncSync, ftruncateSync, openSync, writeSync } from 'node:fs';
import type { Entry, RunEvent } from '../workflow/events.ts';
import { asStored, canonicalJson } from './canonical.ts';
import { Desk } from './fence.ts';
import type { SigningKey } from './keys.ts';
import { type Head, MerkleTree } from './merkle.ts';
import { closing, type Log, ledgerPath, OPENING, runOf, type Stamped, signaturesPath } from './read.ts';
import { SIGNATURE_BYTES, type SignedHead, signHead } from './signed-head.ts';

export { canonicalJson };

/** Appends to a run's ledger, and signs it. Only the holder of the run's lock may have one. */
export class LedgerWriter {
  readonly entries: Stamped[];
  readonly tree: MerkleTree;
  readonly #desk: Desk;
  readonly #file: number;
  readonly #signatures: number;
  #length: number;
  #signer?: string;
  #unflushed?: SignedHead;
  /** Set when it is not known what the file holds, so that writing anything more could damage it for good. */
  #failure?: unknown;

  constructor(
    readonly folder: string,
    readonly key: SigningKey,
    log?: Log,
  ) {
    this.#desk = new Desk(folder);
    this.#length = log?.length ?? 0;
    this.#file = openSync(ledgerPath(folder), 'a');
    ftruncateSync(this.#file, this.#length);
    this.#signatures = openSync(signaturesPath(folder), constants.O_WRONLY | constants.O_CREAT);
    this.entries = [...(log?.entries ?? [])];
    this.tree = log?.tree ?? new MerkleTree();
    this.#signer = log?.signed?.key.id;
    this.#unflushed = log?.signed?.head;
  }

  /** Returns the entry exactly as a later reader will see it. If it throws, nothing was appended. */
  append(event: RunEvent): Entry {
    if (this.#failure) throw this.#failure;
    const signer = this.#signer === this.key.id ? undefined : this.key.id;
    const entry: Stamped = asStored({ ...event, signer, seq: this.tree.size + 1, at: new Date().toISOString() });
    const leaf = canonicalJson(entry);
    this.tree.append(Buffer.from(leaf));
    this.entries.push(entry);
    const head = signHead({ run: runOf(this.entries), ...this.head() }, this.key);
    try {
      this.#desk.withReserve(() => this.#write(head, Buffer.from(OPENING + leaf + closing(head.root))));
    } catch (error) {
      this.tree.dropLast();
      this.entries.pop();
      throw error;
    }
    this.#unflushed = head;
    this.#signer = this.key.id;
    // Readers learn of a new key from head.json.
    if (signer) this.#orFail(() => this.flush());
    return entry;
  }

  head(): Head {
    return this.tree.head();
  }

  /** Makes what was appended durable. Called before each effect, and before each wait. */
  flush(): void {
    if (this.#failure) throw this.#failure;
    if (!this.#unflushed) return;
    this.#orFail(() => fdatasyncSync(this.#file));
    this.#desk.commitHead(canonicalJson(this.#unflushed));
    // An earlier head's signature would let the ledger be cut back to it.
    ftruncateSync(this.#signatures);
    this.#unflushed = undefined;
  }

  /** A writer that has lost its lock closes with no `flush`. */
  close({ flush = true } = {}): void {
    try {
      if (flush && !this.#failure) this.flush();
    } finally {
      closeSync(this.#file);
      closeSync(this.#signatures);
      this.#desk.close();
    }
  }

  #write({ size, signature }: SignedHead, record: Buffer): void {
    try {
      // The signature goes first, so that a killed process leaves no record without one.
      writeSync(this.#signatures, Buffer.from(signature, 'base64'), 0, SIGNATURE_BYTES, (size - 1) * SIGNATURE_BYTES);
      appendFileSync(this.#file, record);
    } catch (error) {
      this.#orFail(() => ftruncateSync(this.#file, this.#length));
      throw error;
    }
    this.#length += record.length;
  }

  #orFail(step: () => void): void {
    try {
      step();
    } catch (error) {
      this.#failure = error;
      throw error;
    }
  }
}
