import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { KeyStore } from '../../ledger/key-store.ts';
import { type PublicKey, shortId } from '../../ledger/keys.ts';
import { type Log, lastSigning } from '../../ledger/read.ts';
import type { Line } from '../line/folders.ts';

/** One key serves all of the user's lines. It stands in the state folder, which no confined process can read. */
export const keyStoreOf = ({ stateRoot }: Pick<Line, 'stateRoot'>) => new KeyStore(join(stateRoot, 'signing'));

export const UNSIGNED = 'This run is unsigned: it was stored by a version that did not sign ledgers.';

/** The complaint, if a run that began signed no longer is. */
export function strippedIn({ signed }: Log, store: KeyStore, folder: string): string | undefined {
  const mark = store.markPath(folder);
  if (signed || !existsSync(mark)) return undefined;
  const fix = `If you put an older version's run there yourself, delete ${mark}.`;
  return `The ledger in ${folder} is unsigned, but the run that began there was signed. ${fix}`;
}

/** What the operator should hear when a run is about to go on under `key`. */
export function handoverNotice({ signed }: Log, store: KeyStore, key: PublicKey): string | undefined {
  if (signed?.key.id === key.id) return undefined;
  const onward = `What it records from here on is signed by your key ${shortId(key.id)}, and its proof says so.`;
  if (!signed) return `${UNSIGNED} ${onward}`;
  return `This run was signed by the key ${shortId(signed.key.id)}, which is not the one in ${store.path}. ${onward}`;
}

export interface Signing {
  /** The id of the key that signed the head, or null for an unsigned run. */
  signedBy: string | null;
  warnings: string[];
  problems: string[];
}

/** Whether a ledger's key is one to trust: one of `given` if there are any, and otherwise one of the user's. */
export function judgeSigning({ signed, entries }: Log, store: KeyStore, given: PublicKey[]): Signing {
  if (!signed) {
    const isDemanded = given.length > 0;
    return { signedBy: null, warnings: isDemanded ? [] : [UNSIGNED], problems: isDemanded ? [UNSIGNED] : [] };
  }
  const { id } = signed.key;
  const result: Signing = { signedBy: id, warnings: [], problems: [] };
  const signedBy = `The ledger is signed by the key ${shortId(id)}`;
  if (given.length > 0) {
    if (!given.some((key) => key.id === id)) result.problems.push(`${signedBy}, which is not one that --key gave.`);
  } else if (!store.standingOf(id)) {
    const fix =
      'If that was your key, restore it there, or give its public half with --key. The run still resumes and delivers.';
    result.problems.push(`${signedBy}, of which ${store.folder} has no record. ${fix}`);
  } else if (store.standingOf(id) === 'earlier') {
    result.warnings.push(`${signedBy}, which was yours and has since been lost or replaced.`);
  }
  const inherited = (lastSigning(entries)?.seq ?? 1) - 1;
  if (inherited > 0) {
    const earlier = lastSigning(entries.slice(0, inherited))?.signer;
    const how = earlier ? `signed by the key ${shortId(earlier)}` : 'unsigned';
    result.warnings.push(`Records 1 to ${inherited} were ${how} when this key took the run over.`);
  }
  return result;
}
