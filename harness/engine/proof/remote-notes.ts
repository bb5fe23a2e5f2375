import { execa } from 'execa';
import { operatorEnvironment } from '../../system/environment.ts';
import { git, tryGit } from '../../system/git.ts';
import { findRevision, isAncestor, type Repository } from '../../system/repository.ts';
import { shellWord } from '../../system/text.ts';
import { NOTES_REF } from './notes.ts';

/** Where the remote's notes are kept, so that fetching never overwrites this repository's own. */
const FETCHED_REF = 'refs/notes/fetched/dark-factory';
const FETCH_TIMEOUT_MS = 60_000;

/** How the user's git reaches a remote, which the engine's own git is otherwise not told. */
const TRANSPORT = /^GIT_(SSH|SSL|ASKPASS|PROXY|HTTP|ALLOW_PROTOCOL|CONFIG_)/;

export async function remoteOf({ root }: Repository): Promise<string | undefined> {
  const remotes = (await git(root, ['remote'])).split('\n').filter(Boolean);
  return remotes.includes('origin') ? 'origin' : remotes[0];
}

export const pushCommand = (remote = 'origin', ...branches: string[]) =>
  ['git push', ...[remote, ...branches, NOTES_REF].map(shellWord)].join(' ');

/** The refs to read notes from. The fetched ones count only if they have something that the local ones never had. */
export async function notesRefs(repository: Repository): Promise<string[]> {
  const [own, fetched] = await Promise.all([NOTES_REF, FETCHED_REF].map((ref) => findRevision(repository, ref)));
  const addsNothing = !fetched || (own && (await isAncestor(repository, fetched.commit, own.commit)));
  return addsNothing ? [NOTES_REF] : [NOTES_REF, FETCHED_REF];
}

/** `git clone` and `git pull` leave notes behind. Returns what to tell the user if they could not be had. */
export async function fetchNotes(repository: Repository, signal: AbortSignal): Promise<string | undefined> {
  const remote = await remoteOf(repository);
  if (!remote) {
    if (await findRevision(repository, NOTES_REF)) return undefined;
    return `This repository has no notes, and no remote to fetch them from. To bring them: ${fetchCommand('URL')}`;
  }
  const transport = Object.entries(process.env).filter(([name]) => TRANSPORT.test(name));
  const options = ['--quiet', '--no-tags', '--no-recurse-submodules', '--no-write-fetch-head', '--no-auto-gc'];
  // With a pattern, a remote that has no notes is no error, and so differs from one that is out of reach.
  const refspec = `+${NOTES_REF}*:${FETCHED_REF}*`;
  const { failed } = await execa('git', ['fetch', ...options, '--no-filter', '--refmap=', '--', remote, refspec], {
    cwd: repository.root,
    env: { ...operatorEnvironment(), ...Object.fromEntries(transport), GIT_TERMINAL_PROMPT: '0' },
    extendEnv: false,
    stdio: 'ignore',
    reject: false,
    timeout: FETCH_TIMEOUT_MS,
    cancelSignal: signal,
  });
  signal.throwIfAborted();
  if (failed) return `The notes could not be fetched from ${remote}. To try it yourself: ${fetchCommand(remote)}`;
  const fetched = await findRevision(repository, FETCHED_REF);
  if (!fetched) return `${remote} has no notes. On the machine that landed the commits, run: ${pushCommand(remote)}`;
  // Only if there are no notes of its own yet.
  await tryGit(repository.root, ['update-ref', NOTES_REF, fetched.commit, '']);
  return undefined;
}

export const fetchCommand = (remote = 'origin') => `git fetch ${shellWord(remote)} +${NOTES_REF}:${FETCHED_REF}`;
