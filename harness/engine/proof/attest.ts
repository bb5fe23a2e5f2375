import { seal } from '../../ledger/envelope.ts';
import { unseal } from '../../ledger/envelope-check.ts';
import { messageOf } from '../../system/errors.ts';
import type { VerifiedMerge } from '../../workflow/events.ts';
import type { Run } from '../run.ts';
import { checkNote } from './check-note.ts';
import { landedCommits } from './landed.ts';
import { updateNotes } from './notes.ts';
import type { Statement } from './statement.ts';
import { mergeStatement, statementsOf } from './statements.ts';

/** Gives each commit that the ledger records a note, if it lacks a good one. Notes are a view, so this can be repeated. */
export async function attestLanded(run: Run): Promise<void> {
  const pending = landedCommits(run.ledger.entries).filter(({ commit }) => !run.attested.has(commit));
  if (pending.length === 0) return;
  run.ledger.flush();
  await attest(
    run,
    pending.map(({ commit }) => commit),
    (lacking) =>
      statementsOf(
        run,
        pending.filter(({ commit }) => lacking.has(commit)),
      ),
  );
}

/** What has landed stays landed, whatever becomes of its note. */
export const tryToAttest = (run: Run): Promise<void> =>
  attestLanded(run).catch((error) =>
    run.observer.notice(`A commit is not attested yet; \`resume\` and \`deliver\` try again. ${messageOf(error)}`),
  );

/** Comes before the base moves, so that no crash leaves the merge there without its statement. */
export const attestMerge = (run: Run, merge: VerifiedMerge): Promise<void> =>
  attest(run, [merge.commit], () => [mergeStatement(run, merge, run.ledger.head().size)]);

async function attest(run: Run, commits: string[], build: (lacking: Set<string>) => Statement[]): Promise<void> {
  const { key } = run.ledger;
  const isOthers = (line: string) => {
    const opened = unseal(line, [key]);
    return 'fault' in opened && opened.fault === 'other-key';
  };
  await updateNotes(run.repository, commits, (notes) => {
    const lacking = [...notes].filter(([commit, lines]) => 'fault' in checkNote(lines, { commit }, [key]));
    if (lacking.length === 0) return new Map();
    return new Map(
      build(new Set(lacking.map(([commit]) => commit))).map((statement) => {
        const commit = statement.subject[0].digest.gitCommit;
        return [commit, [...(notes.get(commit) ?? []).filter(isOthers), seal(statement, key)]];
      }),
    );
  });
  for (const commit of commits) run.attested.add(commit);
}
