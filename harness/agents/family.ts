import type { Agent } from './agent.ts';

export const UNKNOWN_FAMILY = 'unknown';

export function familyOf(agent: Agent): string {
  if (agent.family) return agent.family;
  if (agent.use === 'claude-code') return 'anthropic';
  const modelName = agent.use === 'openai-compatible' ? agent.model?.split('/').at(-1) : undefined;
  return modelName?.toLowerCase().match(/^[a-z]+/)?.[0] ?? UNKNOWN_FAMILY;
}
