import { execa } from 'execa';
import { allowedEnvironment } from '../system/environment.ts';
import type { Agent } from './agent.ts';
import { billingVariable, CLAUDE_CODE_FLAGS } from './claude-code.ts';
import { probeServer } from './model-server/probe.ts';

const TIMEOUT_MS = 10_000;

export interface Probe {
  ok: boolean;
  detail: string;
}

/** Finds out what it can about an agent with no model call. */
export async function probeAgent(agent: Agent, lineVariables: string[]): Promise<Probe> {
  switch (agent.use) {
    case 'inbox':
      return { ok: true, detail: 'a person or a separate session answers' };
    case 'command': {
      const { failed, stderr } = await execa('bash', ['--norc', '-n', '-c', agent.run], { reject: false });
      return failed
        ? { ok: false, detail: `its command is not valid bash: ${stderr}` }
        : { ok: true, detail: 'a command, which was not run' };
    }
    case 'claude-code': {
      const options = {
        reject: false,
        timeout: TIMEOUT_MS,
        stdin: 'ignore',
        extendEnv: false,
        env: allowedEnvironment([]),
      } as const;
      const { stdout = '', failed } = await execa('claude', ['--help'], options);
      if (failed)
        return { ok: false, detail: '`claude --help` failed. Install it: npm install -g @anthropic-ai/claude-code' };
      const lacking = CLAUDE_CODE_FLAGS.filter((flag) => !stdout.includes(flag));
      if (lacking.length > 0)
        return { ok: false, detail: `this Claude Code lacks ${lacking.join(', ')}. Run \`claude update\`.` };
      const key = billingVariable(allowedEnvironment([...lineVariables, ...agent.env]));
      return {
        ok: true,
        detail: `Claude Code, ${key ? `billing through ${key}` : 'on your own login, with no API key passed'} (not tried)`,
      };
    }
    case 'openai-compatible':
      return probeServer(agent);
  }
}
