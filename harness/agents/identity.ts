import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import { installed } from '../system/installation.ts';
import { sha256 } from '../system/text.ts';
import type { Agent } from './agent.ts';

const LARGEST_SCRIPT = 1_000_000;

/** What decides an agent's answers, as far as its line tells: its settings and the files that it runs on. */
export function identityOf(agent: Agent, lineFolder: string): unknown {
  const { fallback, price, timeout, idle, ...settings } = agent;
  if (agent.use !== 'openai-compatible') return [settings, 'run' in agent ? scriptsIn(agent.run, lineFolder) : []];
  return [settings, scriptsIn(agent.serve ?? '', lineFolder), fingerprint(installed('skeptic/personas.json'))];
}

/** The model that an agent's server has loaded now, if it has a server that says. */
export const loadedModelOf = async (agent: Agent): Promise<string | undefined> =>
  agent.use === 'openai-compatible' ? (await import('./model-server/model-behind.ts')).modelBehind(agent) : undefined;

/** A relative path is in the tree under review, which has a hash of its own. */
function scriptsIn(line: string, lineFolder: string): (string | undefined)[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|[^\s;&|<>()])+/g) ?? [];
  const expand = (word: string) =>
    word
      .replace(/["']/g, '')
      .replace(/^\$\{?DF_LINE\}?/, () => lineFolder)
      .replace(/^(~|\$\{?HOME\}?)/, homedir);
  return words.map(expand).filter(isAbsolute).map(fingerprint);
}

function fingerprint(path: string): string | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return undefined;
    return stats.size > LARGEST_SCRIPT ? `${stats.size} ${stats.mtimeMs}` : sha256(readFileSync(path));
  } catch {
    return undefined;
  }
}
