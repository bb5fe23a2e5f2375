import type { AgentCall, AgentResult } from './call.ts';
import { inPrivateHome } from './home/private-home.ts';
import type { ModelServerAgent } from './model-server/settings.ts';
import type { Common } from './settings.ts';

/** `login` lists paths under the home that the agent's private home gets a copy of. */
type Process = Common & { login?: string[] };

export type PresetName = 'claude-code' | 'codex' | 'gemini-cli' | 'opencode';
export type PresetAgent = Process & { use: PresetName; effort?: string; url?: string; args?: string[] };
export type CommandAgent = Process & { use: 'command'; run: string };
export type AcpAgent = Process & { use: 'acp'; run: string; effort?: string };
export type InboxAgent = Common & { use: 'inbox' };
export type ProcessAgent = PresetAgent | CommandAgent | AcpAgent;
export type Agent = ProcessAgent | ModelServerAgent | InboxAgent;

/** Starts a fresh process of the agent in a home of its own, and returns when it has ended. */
export function callAgent(agent: Exclude<Agent, InboxAgent>, given: AgentCall): Promise<AgentResult> {
  return inPrivateHome(agent, given, async (call) => {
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
  });
}
