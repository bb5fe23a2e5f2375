import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { AcpAgent, CommandAgent } from '../agent.ts';
import type { AgentCall } from '../call.ts';
import { isInstructionFile } from '../instructions.ts';
import { presetsOf } from '../presets/index.ts';

const PATH_IN_HOME = /(?:(?<=^|[\s=;&|<>(`])(~)|\$HOME\b|\$\{HOME\})(?=("?\/"?[^\s"'`;&|<>()$*]+))/g;

/** An agent's `run` line as bash is to get it. What it names in the user's home is still found there. */
export function runLineOf(agent: CommandAgent | AcpAgent, call: AgentCall) {
  const nested = call.confinement ? presetsOf(agent) : [];
  const run = nested.reduce((text, preset) => preset.withoutOwnSandbox?.(text) ?? text, agent.run);
  const line = run.replace(PATH_IN_HOME, (spelling, tilde: string | undefined, rest: string) => {
    if (!isOnlyInRealHome(rest.replaceAll('"', ''), call.env.HOME as string)) return spelling;
    return tilde ? '"$DF_USER_HOME"' : '$DF_USER_HOME';
  });
  const env = {
    ...call.env,
    ...(line !== run && { DF_USER_HOME: homedir() }),
    DF_MODEL: agent.model ?? '',
    DF_BUDGET_USD: String(Number(Math.max(0, call.usdLeft).toFixed(4))),
  };
  return { line, env };
}

function isOnlyInRealHome(path: string, privateHome: string): boolean {
  const real = join(homedir(), path);
  if (!existsSync(real) || existsSync(join(privateHome, path))) return false;
  // A CLI may be installed in its own folder, beside the instructions and memory that must stay out.
  const stats = statSync(real);
  return !isInstructionFile(path) || (stats.isFile() && (stats.mode & 0o111) !== 0);
}
