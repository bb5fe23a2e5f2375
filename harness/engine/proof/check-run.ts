import type { PublicKey } from '../../ledger/keys.ts';
import { lastSigning } from '../../ledger/read.ts';
import type { RunRecord } from '../runs.ts';
import { checkNote } from './check-note.ts';
import { landedCommits } from './landed.ts';
import { readNotes } from './notes.ts';
import { judgeSigning, keyStoreOf, type Signing, strippedIn } from './signing.ts';

/** Whose key signed a run's ledger, and whether the commits that it signed for have their notes. */
export async function checkRunProof(record: RunRecord, given: PublicKey[]): Promise<Signing> {
  const { entries, signed, state, owner } = record;
  const store = keyStoreOf(record.line);
  const stripped = strippedIn(record, store, record.folder);
  if (stripped) return { signedBy: null, warnings: [], problems: [stripped] };
  const result = judgeSigning(record, store, given);
  // A run that is being driven may be about to write one.
  if (!signed || owner !== undefined) return result;
  const since = lastSigning(entries)?.seq ?? 1;
  const commits = landedCommits(entries).flatMap(({ commit, seq }) => (seq >= since ? commit : []));
  for (const [commit, lines] of await readNotes(state.start.repository, commits)) {
    const checked = checkNote(lines, { commit }, [signed.key]);
    if ('statement' in checked) continue;
    result.problems.push(
      `The commit ${commit} is not attested: ${checked.why}. \`dark-factory resume\` writes it again.`,
    );
  }
  return result;
}
