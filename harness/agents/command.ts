import { existsSync } from 'node:fs';
import { runProcess } from '../system/process.ts';
import type { CommandAgent } from './agent.ts';
import type { AgentCall, AgentResult } from './call.ts';

const NOT_RUNNABLE = [126, 127];

export async function callCommand(agent: CommandAgent, call: AgentCall): Promise<AgentResult> {
  const command: [string, ...string[]] = ['bash', '--norc', '-c', agent.run];
  const { exitCode, how, output } = await runProcess({ ...call, command, cwd: call.workspace, input: call.prompt });
  const account = `The agent ${how}.${output && ` Its output ended:\n${output.slice(-1500)}`}`;
  if (existsSync(call.out) || (exitCode !== undefined && !NOT_RUNNABLE.includes(exitCode))) return { account };
  const hint = agent.run.includes('DF_LINE')
    ? 'Check that the script exists, is executable and has LF line ends.'
    : 'It runs among the files committed before the run began. Give any other script a full path, or start it with "$DF_LINE"/.';
  return { account, trouble: { kind: 'setup', message: `${account}\n${hint}` } };
}
