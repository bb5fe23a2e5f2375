import { altered, type Fault } from '../../ledger/envelope-check.ts';
import type { PublicKey } from '../../ledger/keys.ts';
import type { Repository } from '../../system/repository.ts';
import { type Caveat, caveatsOf } from './caveats.ts';
import { type Attested, checkNote } from './check-note.ts';
import { type Commit, commitsIn, UNSHALLOW } from './history.ts';
import { readNotes } from './notes.ts';
import { fetchCommand, fetchNotes, notesRefs, remoteOf } from './remote-notes.ts';

export type CheckedCommit = { commit: string; title: string } & (
  | ({ status: 'attested'; caveats: Caveat[] } & Attested)
  | { status: Fault['fault'] | 'cut-off'; why: string }
);

export interface RangeCheck {
  ok: boolean;
  range: string;
  commits: CheckedCommit[];
  /** One line for each commit that fails, then what may be behind it. */
  problems: string[];
}

const LABELS = {
  unattested: 'unattested',
  altered: 'altered',
  'other-key': 'signed by another key',
  'cut-off': 'cut off',
};

/** Checks each commit of `range` against its note, with nothing but the repository and `keys`. */
export async function checkRange(
  repository: Repository,
  range: string,
  keys: PublicKey[],
  { offline, signal }: { offline: boolean; signal: AbortSignal },
): Promise<RangeCheck> {
  const history = await commitsIn(repository, range);
  if (history.length === 0) {
    const problem = `${range} holds no commits, so nothing was verified. The older end comes first, as in main..HEAD.`;
    return { ok: false, range, commits: [], problems: [problem] };
  }
  const hashes = history.map(({ commit }) => commit);
  const read = async () => readNotes(repository, hashes, await notesRefs(repository));
  let notes = await read();
  let hint: string | undefined;
  if (hashes.some((commit) => !notes.get(commit)?.length)) {
    hint = offline
      ? `Notes were not fetched. To bring them: ${fetchCommand(await remoteOf(repository))}`
      : await fetchNotes(repository, signal);
    if (!hint) notes = await read();
  }
  const commits = history.map((one) => checkCommit(one, notes.get(one.commit) ?? [], keys));
  const problems = commits.flatMap((one) =>
    one.status === 'attested' ? [] : `${one.commit.slice(0, 12)} ${LABELS[one.status]}: ${one.why}. "${one.title}"`,
  );
  if (history.some(({ isCut }) => isCut)) problems.push(UNSHALLOW);
  if (hint) problems.push(hint);
  return { ok: problems.length === 0, range, commits, problems };
}

function checkCommit(subject: Commit, note: string[], keys: PublicKey[]): CheckedCommit {
  const { commit, title, isCut, isReplaced } = subject;
  if (isCut) return { commit, title, status: 'cut-off', why: 'the history before it is missing' };
  const result = isReplaced
    ? altered(`refs/replace/${commit} has git show another commit in its place`)
    : checkNote(note, subject, keys);
  return 'fault' in result
    ? { commit, title, status: result.fault, why: result.why }
    : { commit, title, status: 'attested', caveats: caveatsOf(result.statement.predicate), ...result };
}
