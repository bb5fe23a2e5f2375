import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import { installed } from '../system/installation.ts';
import { sha256 } from '../system/text.ts';
import type { Agent } from './agent.ts';

const LARGEST_SCRIPT = 1_000_000;

/** All that decides what an agent would say: its settings, the scripts that it runs, and the model behind its address. */
export async function identityOf(agent: Agent, lineFolder: string): Promise<unknown> {
  const { fallback, price, timeout, idle, ...settings } = agent;
  if (agent.use !== 'openai-compatible') return [settings, 'run' in agent ? scriptsIn(agent.run, lineFolder) : []];
  const { modelBehind } = await import('./model-server/model-behind.ts');
  return [settings, await modelBehind(agent), fingerprint(installed('skeptic/personas.json'))];
}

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
