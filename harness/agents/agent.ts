import type { Supervision } from '../system/process.ts';

interface Common {
  family?: string;
  /** Variables passed to this agent alone. */
  env: string[];
}

export type CommandAgent = Common & { use: 'command'; run: string; model?: string };
export type ClaudeCodeAgent = Common & { use: 'claude-code'; model?: string; effort?: string };
export type ModelServerAgent = Common & { use: 'openai-compatible'; url: string; model?: string; key_env?: string };
export type InboxAgent = Common & { use: 'inbox'; model?: string };
export type Agent = CommandAgent | ClaudeCodeAgent | ModelServerAgent | InboxAgent;

export interface AgentCall extends Supervision {
  /** The file that holds the whole prompt. */
  prompt: string;
  protocol: string;
  documents: Record<string, string>;
  /** The file to write the artifact in. */
  out: string;
  /** The folder that holds `documents`. */
  inputs: string;
  workspace: string;
  env: Record<string, string>;
  log: string;
  usdLeft: number;
  notice(text: string): void;
}

export interface AgentResult {
  /** How the agent ended, for when it left no artifact. */
  account: string;
  /** Why the agent could not be used at all. That parks the run and costs no attempt. */
  unavailable?: string;
  /** It stopped, or did not start, because `usdLeft` ran out. */
  outOfMoney?: boolean;
  usage?: { inputTokens?: number; outputTokens?: number; usd?: number; billed?: boolean };
}

export const UNKNOWN_FAMILY = 'unknown';

export function familyOf(agent: Agent): string {
  if (agent.family) return agent.family;
  if (agent.use === 'claude-code') return 'anthropic';
  const modelName = agent.use === 'openai-compatible' ? agent.model?.split('/').at(-1) : undefined;
  return modelName?.toLowerCase().match(/^[a-z]+/)?.[0] ?? UNKNOWN_FAMILY;
}

/** Starts a fresh process of the agent, and returns when it has ended. */
export async function callAgent(agent: Exclude<Agent, InboxAgent>, call: AgentCall): Promise<AgentResult> {
  switch (agent.use) {
    case 'command':
      return (await import('./command.ts')).callCommand(agent, call);
    case 'claude-code':
      return (await import('./claude-code.ts')).callClaudeCode(agent, call);
    case 'openai-compatible':
      return (await import('./model-server.ts')).callModelServer(agent, call);
  }
}
