import { setTimeout as sleep } from 'node:timers/promises';
import { ExpectedError } from '../../system/errors.ts';
import { git, tryGit } from '../../system/git.ts';
import { findRevision, type Repository } from '../../system/repository.ts';

export const NOTES_REF = 'refs/notes/dark-factory';

const COMMITS_AT_ONCE = 2000;
const ATTEMPTS = 20;

/** The lines of each commit's notes under `refs`. A commit that the repository lacks is left out. */
export async function readNotes({ root }: Repository, commits: string[], refs = [NOTES_REF]) {
  const notes = new Map<string, string[]>();
  const log = ['log', '--no-walk=unsorted', '--ignore-missing', '--stdin', '--no-show-signature', '--encoding=UTF-8'];
  const shown = ['--no-notes', ...refs.map((ref) => `--notes=${ref}`), '--format=%x00%H%n%N'];
  for (let at = 0; at < commits.length; at += COMMITS_AT_ONCE) {
    const asked = new Set(commits.slice(at, at + COMMITS_AT_ONCE));
    const output = await git(root, [...log, ...shown], { input: `${[...asked].join('\n')}\n` });
    for (const [commit = '', ...lines] of output.split('\0').map((record) => record.split('\n'))) {
      if (asked.has(commit)) notes.set(commit, lines.filter(Boolean));
    }
  }
  return notes;
}

/**
 * Sets the notes that `change` returns, given those that `commits` have now. `git notes add` would lose the note of
 * another run that lands at the same moment; fast-import moves the ref only if nobody else has.
 */
export async function updateNotes(
  repository: Repository,
  commits: string[],
  change: (notes: Map<string, string[]>) => Map<string, string[]>,
): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    const tip = (await findRevision(repository, NOTES_REF))?.commit;
    const changed = change(await readNotes(repository, commits));
    if (changed.size === 0) return;
    const input = importStream(tip, changed);
    const { ok, stderr } = await tryGit(repository.root, ['fast-import', '--quiet', '--done'], { input });
    if (ok) return;
    if (attempt === ATTEMPTS) throw new ExpectedError(`git could not write ${NOTES_REF}:\n${stderr}`);
    await sleep(Math.random() * 10 * attempt);
  }
}

const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}`;

const importStream = (tip: string | undefined, notes: Map<string, string[]>) =>
  [
    `commit ${NOTES_REF}`,
    `committer Dark Factory <dark-factory@localhost> ${Math.floor(Date.now() / 1000)} +0000`,
    data('Attest what landed\n'),
    ...(tip ? [`from ${tip}`] : []),
    ...[...notes].map(([commit, lines]) => `N inline ${commit}\n${data(`${lines.join('\n')}\n`)}`),
    'done\n',
  ].join('\n');
