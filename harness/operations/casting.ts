import type { Agent } from '../agents/agent.ts';
import { whyNotReady } from '../agents/readiness.ts';
import type { Bundle } from '../engine/line/bundle.ts';
import { castOf } from '../engine/line/cast.ts';
import { stepsWithin } from '../workflow/flow.ts';

/** Personas of the workflow that no working agent plays. One whose artifact is `given` needs none. */
export function castingProblems({ flow, config }: Bundle, given: string[] = []): string[] {
  const problems = stepsWithin(flow).flatMap(({ persona, writes }) => {
    if (!persona || given.includes(writes ?? '')) return [];
    const cast = castOf(config, persona);
    if (cast.length === 0)
      return `${flow.name} needs an agent to play "${persona}". Name one under "personas" in line.yaml.`;
    return cast.flatMap((name) => {
      const why = whyNotReady(config.agents[name] as Agent, writes);
      return why ? `The agent "${name}" cannot play "${persona}": ${why}` : [];
    });
  });
  return [...new Set(problems)];
}
