import type { AgentCall, AgentResult } from './call.ts';
import { lostRefreshRace } from './home/login-keeper.ts';
import { inPrivateHome } from './home/private-home.ts';
import type { ModelServerAgent } from './model-server/settings.ts';
import type { Common } from './settings.ts';

type Process = Common & {
  /** Paths under the home that the agent's private home gets a copy of. */
  login?: string[];
  /** Who pays, where that cannot be told from its login. */
  billing?: 'key' | 'subscription';
};

export type PresetName = 'claude-code' | 'codex' | 'gemini-cli' | 'opencode';
export type PresetAgent = Process & { use: PresetName; effort?: string; url?: string; args?: string[] };
export type CommandAgent = Process & { use: 'command'; run: string };
export type AcpAgent = Process & { use: 'acp'; run: string; effort?: string };
export type InboxAgent = Common & { use: 'inbox' };
export type ProcessAgent = PresetAgent | CommandAgent | AcpAgent;
export type Agent = ProcessAgent | ModelServerAgent | InboxAgent;

type Called = Exclude<Agent, InboxAgent>;

/** Starts a fresh process of the agent in a home of its own, and returns when it has ended. */
export function callAgent(agent: Called, given: AgentCall): Promise<AgentResult> {
  return inPrivateHome(agent, given, async (call, logins) => {
    const result = await drive(agent, call);
    if (result.trouble?.kind !== 'setup' || !(await lostRefreshRace(logins))) return result;
    // A refresh token works once, so of attempts that start together on an expired login, only one can refresh it.
    const message = 'Another attempt refreshed its login first, so it starts again with the new one.';
    return { ...result, trouble: { kind: 'limit', message, resetAt: Date.now() } };
  });
}

/** A model server's tools reach no higher than the folder that it starts in. */
export const needsWholeCheckout = ({ use }: Called): boolean => use === 'openai-compatible';

async function drive(agent: Called, call: AgentCall): Promise<AgentResult> {
  switch (agent.use) {
    case 'command':
      return (await import('./command.ts')).callCommand(agent, call);
    case 'acp':
      return (await import('./acp/call.ts')).callAcp(agent, call);
    case 'openai-compatible':
      return (await import('./model-server/call.ts')).callModelServer(agent, call);
    default:
      return (await import('./presets/call.ts')).callPreset(agent, call);
  }
}
