import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isWithin } from '../../system/sandbox/paths.ts';

/** Variables that move a folder out of the home, and the folder that each one moves. */
export const RELOCATIONS: Record<string, string> = {
  CLAUDE_CONFIG_DIR: '.claude',
  CODEX_HOME: '.codex',
  COPILOT_HOME: '.copilot',
  XDG_CONFIG_HOME: '.config',
  XDG_CACHE_HOME: '.cache',
  XDG_DATA_HOME: '.local/share',
  XDG_STATE_HOME: '.local/state',
};

/** Where the user really keeps what is by default at `path` under the home. */
export function inRealHome(path: string): string {
  const { env } = process;
  // These two name a folder that stands in for the home itself.
  const standIn = path === '.claude.json' ? env.CLAUDE_CONFIG_DIR : isWithin(path, '.gemini') && env.GEMINI_CLI_HOME;
  const moved = Object.entries(RELOCATIONS).find(([name, folder]) => env[name] && isWithin(path, folder));
  return moved ? join(env[moved[0]] as string, path.slice(moved[1].length)) : join(standIn || homedir(), path);
}

/** Undefined if it is missing or cannot be read. */
export function readIfThere(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

export const userText = (path: string): string | undefined => readIfThere(inRealHome(path))?.toString();

const STRING_OR_COMMENT = /("(?:\\.|[^"\\])*")|\/\/.*|\/\*[\s\S]*?\*\//g;
const STRING_OR_LAST_COMMA = /("(?:\\.|[^"\\])*")|,(?=\s*[}\]])/g;

/** One of the user's JSON files, comments allowed. One that is missing or broken has no settings. */
export function userJson<T extends object>(path: string): Partial<T> {
  const text = userText(path)?.replace(STRING_OR_COMMENT, '$1').replace(STRING_OR_LAST_COMMA, '$1');
  return parseObject<T>(text) ?? {};
}

export function parseObject<T extends object = Record<string, unknown>>(text = ''): T | undefined {
  try {
    return text.trimStart().startsWith('{') ? (JSON.parse(text) as T) : undefined;
  } catch {
    return undefined;
  }
}
