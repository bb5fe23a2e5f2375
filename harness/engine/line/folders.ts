import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { UsageError } from '../../system/errors.ts';
import { findUp } from '../../system/installation.ts';
import { sha256, slug } from '../../system/text.ts';

export const LINE_FILE = 'line.yaml';
export const DEFAULT_LINE = '.factory';

export interface Line {
  /** Configuration, inboxes and views. */
  folder: string;
  /** Ledgers and stored documents, outside every repository. */
  runs: string;
  /** Each run's clones. */
  workspaces: string;
  /** Clean checkouts, kept warm for all the line's runs. */
  checkouts: string;
  /** The process groups that each engine has started. */
  processes: string;
  /** Reviews, by what was reviewed and by whom. */
  verdicts: string;
  /** What agents keep between calls, for all of the user's lines. */
  agents: string;
  /** What the line's own `setup` has downloaded, for every checkout to start from. */
  caches: string;
  /** The part of the repository's objects that confined processes may read. */
  history: string;
  /** How `verify` ended on recent green trees. */
  results: string;
  /** The state of all the user's lines. */
  stateRoot: string;
}

export function findLine(cwd: string, named?: string): Line {
  if (!named) {
    const project = findUp(cwd, join(DEFAULT_LINE, LINE_FILE));
    if (project) return lineAt(join(project, DEFAULT_LINE));
    throw new UsageError(
      `There is no .factory/line.yaml in ${cwd} or above it. Run \`dark-factory init\`, or give --line DIR.`,
    );
  }
  const folder = resolve(cwd, named);
  if (existsSync(join(folder, LINE_FILE))) return lineAt(folder);
  throw new UsageError(`There is no ${LINE_FILE} in ${folder}. Give --line the folder that holds one.`);
}

export function lineAt(path: string, stateHome = defaultStateHome()): Line {
  const folder = realpathSync(path);
  const name = basename(folder) === DEFAULT_LINE ? basename(dirname(folder)) : basename(folder);
  const stateRoot = stateRootIn(stateHome);
  const state = join(stateRoot, `${slug(name) || 'line'}-${sha256(folder).slice(0, 10)}`);
  return {
    folder,
    runs: join(state, 'runs'),
    workspaces: join(state, 'workspaces'),
    checkouts: join(state, 'checkouts'),
    processes: join(state, 'processes'),
    verdicts: join(state, 'verdicts'),
    agents: join(stateRoot, 'agents'),
    caches: join(state, 'caches'),
    history: join(state, 'history'),
    results: join(state, 'results'),
    stateRoot,
  };
}

export const stateRootIn = (stateHome = defaultStateHome()): string => join(stateHome, 'dark-factory');

function defaultStateHome(): string {
  const given = process.env.XDG_STATE_HOME;
  return given && isAbsolute(given) ? given : join(homedir(), '.local', 'state');
}
