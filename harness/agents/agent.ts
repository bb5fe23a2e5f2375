import type { AgentCall, AgentResult } from './call.ts';
import type { ModelServerAgent } from './model-server/settings.ts';
import type { Common } from './settings.ts';

export type CommandAgent = Common & { use: 'command'; run: string };
export type ClaudeCodeAgent = Common & { use: 'claude-code'; effort?: string };
export type InboxAgent = Common & { use: 'inbox' };
export type Agent = CommandAgent | ClaudeCodeAgent | ModelServerAgent | InboxAgent;

/** Starts a fresh process of the agent, and returns when it has ended. */
export async function callAgent(agent: Exclude<Agent, InboxAgent>, call: AgentCall): Promise<AgentResult> {
  switch (agent.use) {
    case 'command':
      return (await import('./command.ts')).callCommand(agent, call);
    case 'claude-code':
      return (await import('./claude-code.ts')).callClaudeCode(agent, call);
    case 'openai-compatible':
      return (await import('./model-server/call.ts')).callModelServer(agent, call);
  }
}
