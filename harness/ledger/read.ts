import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ExpectedError } from '../system/errors.ts';
import { readJson } from '../system/files.ts';
import type { Entry, EntryOf } from '../workflow/events.ts';
import { decodeKey, type PublicKey } from './keys.ts';
import { type Head, MerkleTree } from './merkle.ts';
import { isHeadSignedBy, SIGNATURE_BYTES, type SignedHead } from './signed-head.ts';

export const LEDGER_FORMAT = 1;

/** The first entry that a key signs names that key's id, so that no signature can be dropped unnoticed. */
export type Stamped = Entry & { signer?: string };

export interface Log {
  entries: Stamped[];
  tree: MerkleTree;
  /** Where the last record ends. Bytes after it are a write that a crash cut short, or that nobody signed. */
  length: number;
  /** Covers every entry. Whose key it is, is for the caller to ask. Missing if the ledger was never signed. */
  signed?: { head: SignedHead; key: PublicKey };
}

export const ledgerPath = (folder: string) => join(folder, 'ledger.jsonl');
export const headPath = (folder: string) => join(folder, 'head.json');
/** The signature of the head at each size, for the records that head.json does not cover yet. */
export const signaturesPath = (folder: string) => join(folder, 'signatures');

export const runOf = (entries: Entry[]): string => (entries[0] as EntryOf<'run.started'>).run;

/** The entry from which the latest key has signed. */
export const lastSigning = (entries: Stamped[]) => entries.findLast(({ signer }) => signer !== undefined);

// A record is canonical JSON too, so its leaf can be cut out by position.
export const OPENING = '{"entry":';
export const closing = (root: string) => `,"root":"${root}"}\n`;
const CLOSING_LENGTH = closing('').length + 64;

const REMEDY =
  "Restore its folder from a backup, or start a new run. What it had landed is still on the run's factory/ branch.";

type Damaged = (how: string) => Error;
type StoredHead = Head & Partial<SignedHead>;

/** Reads a run's ledger, checking each record against the Merkle root stored with it, and the head's signature. */
export function readLedger(folder: string): Log {
  const damaged = (how: string) => new ExpectedError(`The ledger ${ledgerPath(folder)} is damaged: ${how}. ${REMEDY}`);
  // In this order, a writer at work cannot hide a record that it had already appended.
  const signatures = existsSync(signaturesPath(folder)) ? readFileSync(signaturesPath(folder)) : Buffer.of();
  const head = readHead(folder, damaged);
  if (!existsSync(ledgerPath(folder))) throw damaged('it is missing');
  const bytes = readFileSync(ledgerPath(folder));
  const log: Log = { entries: [], tree: new MerkleTree(), length: 0 };
  for (let end = bytes.indexOf('\n') + 1; end > 0; end = bytes.indexOf('\n', end) + 1) {
    const record = bytes.subarray(log.length, end);
    const leaf = record.subarray(OPENING.length, -CLOSING_LENGTH);
    log.tree.append(leaf);
    const { size, root } = log.tree.head();
    const frame = record.toString('latin1', 0, OPENING.length) + record.subarray(-CLOSING_LENGTH).toString('latin1');
    if (frame !== OPENING + closing(root)) {
      // Past the head, a crash can garble the last write, and a power cut can leave zeros in any.
      const isTorn = size > head.size && (end === bytes.length || record.includes(0));
      if (!isTorn) throw damaged(`record ${size} does not match its Merkle root`);
      log.tree.dropLast();
      break;
    }
    if (log.signed) {
      const signature = signatures.toString('base64', (size - 1) * SIGNATURE_BYTES, size * SIGNATURE_BYTES);
      const next = { ...log.signed.head, size, root, signature };
      // No effect follows a record until head.json covers it, so one that lost its signature to a power cut can go.
      if (!isHeadSignedBy(next, log.signed.key)) {
        log.tree.dropLast();
        break;
      }
      log.signed.head = next;
    }
    log.entries.push(JSON.parse(leaf.toString()) as Entry);
    log.length = end;
    // The first record says how the rest are to be read.
    if (size === 1) requireStart(folder, log.entries[0], damaged);
    if (size === head.size) log.signed = requireHead(head, log, damaged);
  }
  if (log.tree.size < head.size) throw damaged(`it has ${log.tree.size} whole records, and had ${head.size}`);
  return log;
}

function requireStart(folder: string, first: Entry | undefined, damaged: Damaged): void {
  if (first?.type !== 'run.started') throw damaged('it does not begin with the start of a run');
  if (first.format !== LEDGER_FORMAT) {
    throw new ExpectedError(`${ledgerPath(folder)} has format ${first.format}. Upgrade dark-factory to open it.`);
  }
}

function requireHead(stored: StoredHead, { entries, tree }: Log, damaged: Damaged): Log['signed'] {
  if (stored.root !== tree.root()) throw damaged('it does not match the root in head.json');
  const signer = lastSigning(entries)?.signer;
  if (signer === undefined && stored.signature === undefined) return undefined;
  if (stored.signature === undefined) throw damaged('it was signed, and head.json has lost its signature');
  const head = stored as SignedHead;
  const key = decodeKey(head.key);
  if (!key || key.id !== signer || head.run !== runOf(entries) || !isHeadSignedBy(head, key)) {
    throw damaged('the signature in head.json is not one of this ledger');
  }
  return { head, key };
}

function readHead(folder: string, damaged: Damaged): StoredHead {
  try {
    const head = readJson<StoredHead>(headPath(folder));
    if (head && Number.isInteger(head.size) && head.size > 0) return head;
  } catch {
    // Reported below, like a missing one.
  }
  throw damaged('head.json beside it is missing or unreadable');
}
