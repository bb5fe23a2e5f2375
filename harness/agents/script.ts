import { accessSync, constants, existsSync } from 'node:fs';
import { basename, isAbsolute, normalize } from 'node:path';
import { records, tryGit } from '../system/git.ts';
import { findOnPath } from '../system/path.ts';
import { isWithin } from '../system/sandbox/paths.ts';
import { expandedWord, WORD } from './shell-words.ts';

/** What an agent's workspace is made from. */
export interface WorkspaceSource {
  root: string;
  commit: string;
  setup?: string;
  copy: string[];
}

interface Script {
  path: string;
  /** The program that reads it, unless it is run itself. */
  interpreter?: string;
}

const START = new RegExp(
  String.raw`^\s*(?:\w+=(?:${WORD})?[ \t]+)*(?:exec\s+)?(?:(bash|sh|node|python3?)[ \t]+)?(${WORD})`,
);
const INSTALLED = /(^|\/)(node_modules|\.?venv)\//;

/** The file that a `run` line starts with, if that can be told without running it. */
export function scriptIn(run: string, lineFolder: string): Script | undefined {
  const [, interpreter, word = ''] = START.exec(run) ?? [];
  const path = expandedWord(word, lineFolder);
  const isPath = interpreter ? /^(?!\d+$)[^-+]/.test(path) : path.includes('/');
  const isLiteral = !/[$`*?[{\\~=#]/.test(expandedWord(word, '').replace(expandedWord('~', ''), ''));
  return isPath && isLiteral ? { path: normalize(path), interpreter } : undefined;
}

/** Says so only when the line is sure to fail. */
export async function whyScriptMissing(run: string, lineFolder: string, source?: WorkspaceSource) {
  const script = scriptIn(run, lineFolder);
  if (!script || run.includes('||') || source?.setup?.includes(basename(script.path))) return undefined;
  const { path, interpreter } = script;
  // Node tries endings of its own, and a shell looks on PATH.
  if (interpreter === 'node' ? !/\.[cm]?[jt]s$/.test(path) : interpreter && !path.includes('/') && findOnPath(path))
    return undefined;
  if (!isAbsolute(path)) return source && whyNotInWorkspace(script, source);
  if (!existsSync(path)) return `${path} does not exist. Create it, or correct "run".`;
  return interpreter || isExecutable(path) ? undefined : `${path} is not executable. Run \`chmod +x\` on it.`;
}

async function whyNotInWorkspace({ path, interpreter }: Script, { root, commit, setup, copy }: WorkspaceSource) {
  if (path.startsWith('..') || copy.some((copied) => isWithin(path, copied))) return undefined;
  const parts = path.split('/').filter(Boolean);
  const steps = parts.map((_, at) => parts.slice(0, at + 1).join('/'));
  const listing = await tryGit(root, ['--literal-pathspecs', 'ls-tree', '-t', '-z', commit, '--', ...steps]);
  const modeOf = (step?: string) =>
    records(listing.stdout)
      .find((entry) => entry.endsWith(`\t${step}`))
      ?.slice(0, 6);
  // What lies behind a link or in a submodule is not in this tree.
  if (!listing.ok || path === '.' || steps.some((step) => /^1[26]/.test(modeOf(step) ?? ''))) return undefined;
  const mode = modeOf(steps.at(-1));
  if (mode === '100644' && !interpreter)
    return `${path} is not executable as committed. Run \`chmod +x\` on it, and commit that.`;
  if (mode || (setup && INSTALLED.test(path))) return undefined;
  const mayBeMade = (setup || copy.length > 0) && (await tryGit(root, ['check-ignore', '--', path])).exitCode !== 1;
  const fix = 'Commit it, list it under `copy`, or put it in the line\'s folder and start it with "$DF_LINE"/.';
  return mayBeMade ? undefined : `${path} is not in the commit that work starts from. ${fix}`;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
