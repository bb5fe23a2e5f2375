import { readFileSync, statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { installed } from '../system/installation.ts';
import { sha256 } from '../system/text.ts';
import type { Agent } from './agent.ts';
import { expandedWord, WORD } from './shell-words.ts';

const LARGEST_SCRIPT = 1_000_000;
const SOURCE = /\.(\w*sh|[cm]?[jt]s|py|rb|pl|md|ya?ml|toml|gguf)$|\/personas\.json$/;
const WRITTEN_TO = new RegExp(String.raw`(?:>|\btee(?: -a)? )\s*${WORD}`, 'g');

/** What decides an agent's answers, as far as its line tells: its settings and the files that it runs on. */
export function identityOf(agent: Agent, lineFolder: string): unknown {
  const { fallback, price, timeout, idle, billing, ...settings } = { billing: undefined, ...agent };
  if (agent.use !== 'openai-compatible') return [settings, 'run' in agent ? scriptsIn(agent.run, lineFolder) : []];
  return [settings, scriptsIn(agent.serve ?? '', lineFolder), fingerprint(installed('skeptic/personas.json'))];
}

/** The model that an agent's server has loaded now, if it has a server that says. */
export const loadedModelOf = async (agent: Agent): Promise<string | undefined> =>
  agent.use === 'openai-compatible' ? (await import('./model-server/model-behind.ts')).modelBehind(agent) : undefined;

/** A relative path is in the tree under review, which has a hash of its own. */
function scriptsIn(line: string, lineFolder: string): string[] {
  const words = line.replace(WRITTEN_TO, '').match(new RegExp(WORD, 'g')) ?? [];
  const paths = words.map((word) => expandedWord(word, lineFolder)).filter(isAbsolute);
  return paths.flatMap((path) => fingerprint(path) ?? []);
}

/** Undefined for what is no program or setting, such as a log, which changes with every call. */
function fingerprint(path: string): string | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile() || !(stats.mode & 0o111 || SOURCE.test(path))) return undefined;
    return stats.size > LARGEST_SCRIPT ? `${stats.size} ${stats.mtimeMs}` : sha256(readFileSync(path));
  } catch {
    return undefined;
  }
}
