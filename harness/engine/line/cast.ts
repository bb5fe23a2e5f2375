import type { LineConfig } from './config.ts';

type Cast = Pick<LineConfig, 'agents' | 'personas'>;

/** `name`, then the agents that stand in for it, in the order in which they are tried. */
export function withFallbacks({ agents }: Cast, name: string): string[] {
  const found = new Set([name]);
  for (const one of found) for (const next of agents[one]?.fallback ?? []) found.add(next);
  return [...found];
}

/** Every agent that may come to play `persona`. */
export const castOf = (config: Cast, persona: string): string[] => [
  ...new Set((config.personas[persona] ?? []).flatMap((name) => withFallbacks(config, name))),
];

/** The agent for an attempt, counted from 1. Later attempts climb the persona's list, and stay on its last rung. */
export function rungFor({ personas }: Cast, persona: string, attempt: number): string | undefined {
  return personas[persona]?.slice(0, attempt).at(-1);
}
