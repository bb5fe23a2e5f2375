import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ExpectedError } from '../system/errors.ts';
import { readJson } from '../system/files.ts';
import type { Entry } from '../workflow/events.ts';
import { MerkleTree } from './merkle.ts';

export const LEDGER_FORMAT = 1;

export interface Head {
  size: number;
  root: string;
}

export interface Log {
  entries: Entry[];
  tree: MerkleTree;
  /** Where the last whole record ends. Bytes after it are a write that a crash cut short. */
  length: number;
}

export const ledgerPath = (folder: string) => join(folder, 'ledger.jsonl');
export const headPath = (folder: string) => join(folder, 'head.json');

// A record is canonical JSON too, so its leaf can be cut out by position.
export const OPENING = '{"entry":';
export const closing = (root: string) => `,"root":"${root}"}\n`;
const CLOSING_LENGTH = closing('').length + 64;

/** Reads a run's ledger, checking each record against the Merkle root stored with it. */
export function readLedger(folder: string): Log {
  const damaged = (how: string) => new ExpectedError(`The ledger ${ledgerPath(folder)} is damaged: ${how}.`);
  const head = readHead(folder, damaged);
  if (!existsSync(ledgerPath(folder))) throw damaged('it is missing');
  const bytes = readFileSync(ledgerPath(folder));
  const log: Log = { entries: [], tree: new MerkleTree(), length: 0 };
  for (let end = bytes.indexOf('\n') + 1; end > 0; end = bytes.indexOf('\n', end) + 1) {
    const record = bytes.subarray(log.length, end);
    const leaf = record.subarray(OPENING.length, -CLOSING_LENGTH);
    log.tree.append(leaf);
    const root = log.tree.root();
    const frame = record.toString('latin1', 0, OPENING.length) + record.subarray(-CLOSING_LENGTH).toString('latin1');
    if (frame !== OPENING + closing(root)) throw damaged(`record ${log.tree.size} does not match its Merkle root`);
    if (log.tree.size === head.size && root !== head.root) throw damaged('it does not match the root in head.json');
    log.entries.push(JSON.parse(leaf.toString()) as Entry);
    log.length = end;
    // The first record says how the rest are to be read.
    if (log.tree.size === 1) requireStart(folder, log.entries[0], damaged);
  }
  if (log.tree.size < head.size) throw damaged(`it has ${log.tree.size} whole records, and had ${head.size}`);
  return log;
}

function requireStart(folder: string, first: Entry | undefined, damaged: (how: string) => Error): void {
  if (first?.type !== 'run.started') throw damaged('it does not begin with the start of a run');
  if (first.format !== LEDGER_FORMAT) {
    throw new ExpectedError(`${ledgerPath(folder)} has format ${first.format}. Upgrade dark-factory to open it.`);
  }
}

function readHead(folder: string, damaged: (how: string) => Error): Head {
  try {
    const head = readJson<Head>(headPath(folder));
    if (head && Number.isInteger(head.size) && head.size > 0) return head;
  } catch {
    // Reported below, like a missing one.
  }
  throw damaged('head.json beside it is missing or unreadable');
}
