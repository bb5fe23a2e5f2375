import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { execaSync } from 'execa';

// The agents need a newer Node than Dark Factory does.
const NODE = { node: '24.24.0' };
const AGENTS = {
  '@anthropic-ai/claude-code': '2.1.358',
  '@openai/codex': '0.177.4',
  '@google/gemini-cli': '0.72.0',
  'opencode-ai': '1.19.5',
  '@agentclientprotocol/claude-agent-acp': '0.117.1',
};

/** Installs the pinned agents in a cache outside the repository, once. Returns the folder that holds their programs. */
export function installAgents() {
  const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'dark-factory', 'real-agents');
  const bin = join(folder, 'node_modules', '.bin');
  const stamp = join(folder, 'installed');
  const wanted = JSON.stringify([NODE, AGENTS]);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return bin;

  console.error(`Installing the agents, about 2 GB, in ${folder}.`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  // Node goes first, so that npm installs the rest under it.
  for (const dependencies of [NODE, { ...NODE, ...AGENTS }]) {
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies }));
    const env = { PATH: `${bin}${delimiter}${process.env.PATH}` };
    const args = ['install', '--prefix', folder, '--no-audit', '--no-fund'];
    if (execaSync('npm', args, { cwd: folder, env, stdio: 'inherit', reject: false }).failed) {
      console.error(
        "npm could not install the agents. Check that it reaches its registry and may run packages' scripts.",
      );
      process.exit(1);
    }
  }
  writeFileSync(stamp, wanted);
  return bin;
}
