import { canonicalJson } from '../../ledger/canonical.ts';
import { altered, type Fault, unseal } from '../../ledger/envelope-check.ts';
import type { PublicKey } from '../../ledger/keys.ts';
import { provesInclusion } from '../../ledger/merkle-check.ts';
import { parseAs } from '../../ledger/saved-text.ts';
import { STATEMENT, type Statement } from './statement.ts';

/** A commit as git has it. Its hash covers the rest, which is compared too where it is at hand. */
export interface Subject {
  commit: string;
  tree?: string;
  parents?: string[];
}

export interface Attested {
  /** The id of the key that signed it. */
  key: string;
  statement: Statement;
}

/** A note holds an envelope on each line, one for each key that has attested the commit. One good one is enough. */
export function checkNote(lines: string[], subject: Subject, keys: PublicKey[]): Attested | Fault {
  const results = lines.map((line) => checkEnvelope(line, subject, keys));
  const none: Fault = { fault: 'unattested', why: 'it has no note' };
  return (
    results.find((one) => 'statement' in one) ??
    results.find((one) => 'fault' in one && one.fault === 'altered') ??
    results[0] ??
    none
  );
}

function checkEnvelope(line: string, { commit, tree, parents }: Subject, keys: PublicKey[]): Attested | Fault {
  const opened = unseal(line, keys);
  if ('fault' in opened) return opened;
  const statement = parseAs(STATEMENT, opened.payload);
  if (!statement) return altered('its statement is not a landing that this version of dark-factory knows');
  const { gitCommit, gitTree } = statement.subject[0].digest;
  const { predicate } = statement;
  if (gitCommit !== commit) return altered(`its note was signed for another commit, ${gitCommit.slice(0, 12)}`);
  if (tree && gitTree !== tree) return altered('its tree is not the one that was signed');
  if (parents && String(parents) !== String(predicate.parents))
    return altered('its parents are not those that were signed');

  const { head, landing, path } = predicate.ledger;
  const recorded = predicate.kind === 'task' ? landing.commit : landing.trunk.commit;
  const isRecorded =
    recorded === (predicate.kind === 'merge' ? predicate.parents[1] : commit) &&
    provesInclusion(Buffer.from(canonicalJson(landing)), landing.seq - 1, path, head);
  return isRecorded ? { key: opened.key.id, statement } : altered('its landing is not in the ledger that it names');
}
