import { execa } from 'execa';
import type { Agent, ProcessAgent } from './agent.ts';
import type { AgentCall } from './call.ts';
import { familyOf } from './family.ts';
import { tryAgent } from './login-proof.ts';
import { billedKeyOf } from './presets/billing.ts';
import { PRESETS, presetsOf } from './presets/index.ts';
import { unheededEffort } from './presets/inspect.ts';
import { hasPrice } from './price.ts';
import { contextOf, type Surroundings, whyNotReady } from './readiness.ts';

export interface Probe {
  ok: boolean;
  detail: string;
}

export interface Examination extends Surroundings, Pick<AgentCall, 'signal' | 'notice'> {
  /** Whether to make no model call. */
  offline: boolean;
  lineFolder: string;
}

/** Whether an agent works, who pays for it, and what else its user should know. */
export async function probeAgent(agent: Agent, examination: Examination): Promise<Probe & { notes: string[] }> {
  if (agent.use === 'inbox') return { ok: true, detail: 'a person or a separate session answers', notes: [] };
  const problem = await whyNotReady(agent, examination);
  if (problem) return { ok: false, detail: problem, notes: [] };

  const notes: string[] = [];
  const isServer = agent.use === 'openai-compatible';
  const key = isServer ? agent.key_env : billedKeyOf(agent, contextOf(agent, examination).env);
  const { ok, detail } = isServer
    ? await (await import('./model-server/probe.ts')).probeServer(agent, examination)
    : await probeProcess(agent, examination, notes);
  if (key && !(await hasPrice(agent))) {
    const fix = agent.use === 'command' ? 'Have it write $DF_USAGE' : 'Give it a `model` that is listed, or a `price`';
    notes.push(`It bills a key at no known price, so \`budget.usd\` may not hold it. ${fix}.`);
  }
  const billing = key ? `bills a key (${key})` : unbilled(agent);
  return { ok, detail: `family ${familyOf(agent)}; ${billing}; ${detail}`, notes };
}

function unbilled(agent: Exclude<Agent, { use: 'inbox' }>): string {
  if (agent.use === 'openai-compatible' || ('url' in agent && agent.url)) return 'is given no key';
  return presetsOf(agent).length > 0 || agent.login ? 'uses your subscription, with no key passed' : 'is given no key';
}

async function probeProcess(agent: ProcessAgent, examination: Examination, notes: string[]): Promise<Probe> {
  const { offline, lineFolder, signal } = examination;
  const { shared, env } = contextOf(agent, examination);
  if ('run' in agent) {
    const { failed, stderr } = await execa('bash', ['--norc', '-n', '-c', agent.run], { reject: false });
    if (failed) return { ok: false, detail: `its command is not valid bash: ${stderr}` };
    // Any other script may do its whole job whatever it is asked.
    if (agent.use === 'command' && presetsOf(agent).length === 0)
      return { ok: true, detail: 'a command, which was not run' };
  }
  const title = 'run' in agent ? 'its command' : PRESETS[agent.use].title;
  if (offline) {
    const unheeded = 'run' in agent ? undefined : await unheededEffort(agent, { shared, env });
    if (unheeded) notes.push(unheeded);
    return { ok: true, detail: `${title} was not called` };
  }
  examination.notice(`Making one small call with ${'run' in agent ? agent.run : title}. --offline leaves that out.`);
  const notice = (text: string) => notes.push(text);
  const { account, trouble, answered } = await tryAgent(agent, {
    shared,
    env: { ...env, DF_LINE: lineFolder },
    signal,
    notice,
  });
  if (trouble?.kind === 'limit') notes.push(`It is at a limit, which a run would wait out: ${trouble.message}`);
  else if (trouble && trouble.kind !== 'budget') return { ok: false, detail: trouble.message };
  else if (!trouble && !answered) return { ok: false, detail: `no model answered. ${account}` };
  return { ok: true, detail: trouble ? `${title} logged in` : `${title} logged in and was answered` };
}
