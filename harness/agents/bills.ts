import type { Agent, InboxAgent } from './agent.ts';
import { isBilled, payerOf } from './presets/billing.ts';

/** Whether what the agent uses counts as money, given the variables that it is passed. */
export function bills(agent: Exclude<Agent, InboxAgent>, env: Record<string, string>): boolean {
  if (agent.use !== 'openai-compatible') return isBilled(payerOf(agent, env));
  return Boolean(agent.key_env || agent.price?.input || agent.price?.output);
}
