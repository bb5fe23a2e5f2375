import { existsSync } from 'node:fs';
import { execa } from 'execa';
import type { Agent, ProcessAgent } from './agent.ts';
import type { AgentCall } from './call.ts';
import { familyOf } from './family.ts';
import { inRealHome } from './home/real-home.ts';
import { loadedModelOf } from './identity.ts';
import { tryAgent } from './login-proof.ts';
import { billedKeyOf, type Payer, payerOf } from './presets/billing.ts';
import { PRESETS, presetsOf } from './presets/index.ts';
import { unheededEffort } from './presets/inspect.ts';
import { hasPrice, isFree } from './price.ts';
import { contextOf, type Surroundings, scriptOf, whyNotReady } from './readiness.ts';

export interface Probe {
  ok: boolean;
  detail: string;
}

export interface Examination extends Surroundings, Pick<AgentCall, 'signal' | 'notice'> {
  /** Whether to make no model call. */
  offline: boolean;
}

/** Whether an agent works, who pays for it, and what else its user should know. */
export async function probeAgent(agent: Agent, examination: Examination): Promise<Probe & { notes: string[] }> {
  if (agent.use === 'inbox') return { ok: true, detail: 'a person or a separate session answers', notes: [] };
  const problem = await whyNotReady(agent, examination);
  if (problem) return { ok: false, detail: problem, notes: [] };

  const notes = absences(agent);
  const isServer = agent.use === 'openai-compatible';
  const { env } = contextOf(agent, examination);
  const key = isServer ? agent.key_env : billedKeyOf(agent, env);
  const payer = isServer ? (key ? 'key' : 'nobody') : payerOf(agent, env);
  const { ok, detail } = isServer
    ? await (await import('./model-server/probe.ts')).probeServer(agent, examination)
    : await probeProcess(agent, examination, notes);
  if (payer === 'key' && !(await hasPrice(agent))) {
    const fix = agent.use === 'command' ? 'Have it write $DF_USAGE' : 'Give it a `model` that is listed, or a `price`';
    notes.push(`It bills a key at no known price, so \`budget.usd\` may not hold it. ${fix}.`);
  }
  if (payer === 'subscription' && key)
    notes.push(`It has a key (${key}), which \`budget.usd\` will not hold. Remove the key, or \`billing\`.`);
  const loaded = ok && !agent.model && !examination.offline ? await loadedModelOf(agent) : undefined;
  if (loaded) notes.push(`Set \`model: ${loaded}\`, so that receipts name the model and its family.`);
  const family = familyOf({ ...agent, model: agent.model ?? loaded });
  return { ok, detail: `family ${family}; ${whoPays(agent, payer, key)}; ${detail}`, notes };
}

function whoPays(agent: Agent, payer: Payer, key?: string): string {
  if (payer === 'key') return key ? `bills a key (${key})` : 'bills a key';
  if (payer === 'subscription') return `uses your subscription${'billing' in agent ? '' : ', with no key passed'}`;
  if (payer === 'nobody') return isFree(agent) ? 'is free' : 'is given no key';
  return 'any cost counts as billed, unless you set `billing: subscription`';
}

/** What line.yaml gives the agent that is not there to give. */
function absences(agent: Agent): string[] {
  const logins = ('login' in agent && agent.login?.map(inRealHome)) || [];
  return [
    ...logins
      .filter((path) => !existsSync(path))
      .map((path) => `Its \`login\` names ${path}, which does not exist. Log in, or correct the path.`),
    ...agent.env
      .filter((name) => !process.env[name])
      .map((name) => `Its \`env\` names ${name}, which is not set. Export it, or unlist it.`),
  ];
}

async function probeProcess(agent: ProcessAgent, examination: Examination, notes: string[]): Promise<Probe> {
  const { offline, lineFolder, signal, confine } = examination;
  const { shared, env } = contextOf(agent, examination);
  if ('run' in agent) {
    const { failed, stderr } = await execa('bash', ['--norc', '-n', '-c', agent.run], { reject: false });
    if (failed) return { ok: false, detail: `its command is not valid bash: ${stderr}` };
    if (scriptOf(agent)) return { ok: true, detail: 'it starts from a workspace, so it was not run' };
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
    confine,
  });
  if (trouble?.kind === 'limit') notes.push(`It is at a limit, which a run would wait out: ${trouble.message}`);
  else if (trouble && trouble.kind !== 'budget') return { ok: false, detail: trouble.message };
  else if (!trouble && !answered) return { ok: false, detail: `no model answered. ${account}` };
  return { ok: true, detail: trouble ? `${title} logged in` : `${title} logged in and was answered` };
}
