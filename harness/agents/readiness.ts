import { findOnPath } from '../system/path.ts';
import type { Agent } from './agent.ts';

/** What stops an agent from writing `artifact`, as far as can be told without starting it. */
export function whyNotReady(agent: Agent, artifact?: string): string | undefined {
  if (agent.use === 'claude-code' && !findOnPath('claude')) {
    return '`claude` is not on PATH. Install it with `npm install -g @anthropic-ai/claude-code`, or choose another agent.';
  }
  if (agent.use !== 'openai-compatible') return undefined;
  if (artifact !== 'challenge') return 'an openai-compatible agent can play only the Skeptic. Choose another agent.';
  return agent.key_env && !process.env[agent.key_env] ? `${agent.key_env} is not set. Export it.` : undefined;
}

/** The script that a command agent starts from its workspace, where a builder could otherwise rewrite it. */
export const scriptOf = (agent: Agent): string | undefined =>
  agent.use === 'command' ? /^\s*(?:(?:bash|sh|node|python3?)\s+)?(?:\.\/)?([\w./-]+)/.exec(agent.run)?.[1] : undefined;
