import { isAbsolute } from 'node:path';
import { execa } from 'execa';
import { allowedEnvironment } from '../system/environment.ts';
import { findOnPath } from '../system/path.ts';
import type { AcpAgent, Agent, CommandAgent } from './agent.ts';
import type { AgentCall } from './call.ts';
import { installHint, PRESETS } from './presets/index.ts';
import { scriptIn, type WorkspaceSource, whyScriptMissing } from './script.ts';

/** What an agent needs to know of its line in order to be checked. */
export interface Surroundings {
  /** The folder for what agents keep between calls. */
  shared: string;
  /** The variables that the line passes to every agent. */
  variables: string[];
  lineFolder: string;
  /** Without it, a script in the workspace is not looked for. */
  source?: WorkspaceSource;
  /** The confinement that a run would give the call, and the variables that go with it. */
  confine(call: Confinable, agent: Agent): Promise<Pick<AgentCall, 'confinement' | 'env'>>;
}

export type Confinable = Pick<AgentCall, 'workspace' | 'out' | 'inputs'>;

export const contextOf = (agent: Agent, { shared, variables }: Surroundings) => ({
  shared,
  env: allowedEnvironment([...variables, ...agent.env]),
});

/** What stops an agent from working, as far as can be told with no model call. */
export async function whyNotReady(agent: Agent, surroundings: Surroundings): Promise<string | undefined> {
  switch (agent.use) {
    case 'inbox':
      return undefined;
    case 'openai-compatible':
      return agent.key_env && !process.env[agent.key_env] ? `${agent.key_env} is not set. Export it.` : undefined;
    case 'command':
    case 'acp':
      return (
        (await whyProgramMissing(agent)) ?? whyScriptMissing(agent.run, surroundings.lineFolder, surroundings.source)
      );
    default:
      return (await import('./presets/inspect.ts')).whyCliUnfit(agent, contextOf(agent, surroundings));
  }
}

async function whyProgramMissing({ run }: CommandAgent | AcpAgent): Promise<string | undefined> {
  const program = /^\s*(?:exec\s+)?(\w[\w.-]*)(?=$|\s+(?!\())/.exec(run)?.[1];
  if (!program || findOnPath(program)) return undefined;
  // It may be one of the shell's own words.
  const { failed } = await execa('bash', ['--norc', '-c', 'type -t "$0"', program], { reject: false, stdin: 'ignore' });
  if (!failed) return undefined;
  const preset = Object.values(PRESETS).find((one) => one.program === program);
  const fix = preset ? `Install it with \`${installHint(preset)}\`` : 'Install it, or give its full path in "run"';
  return `\`${program}\` is not on PATH. ${fix}.`;
}

/** The script that a command agent starts from its workspace, where a builder could otherwise rewrite it. */
export function scriptOf(agent: Agent): string | undefined {
  const path = 'run' in agent ? scriptIn(agent.run, '/')?.path : undefined;
  return path && !isAbsolute(path) ? path : undefined;
}
