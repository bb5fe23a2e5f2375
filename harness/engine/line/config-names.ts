import { suggest } from '../../workflow/nearest.ts';
import type { Problem } from '../../workflow/problem.ts';
import { spelled, withKeysSpelled } from '../../workflow/spelling.ts';
import type { Locate } from '../../workflow/yaml-source.ts';

interface Cast {
  agents: Record<string, { fallback?: string[] }>;
  personas: Record<string, string[]>;
}

/** Respells each persona and agent that line.yaml refers to as it was declared, and reports those that were not. */
export function resolveNames(config: Cast, knownPersonas: string[], locate: Locate): Problem[] {
  const problems: Problem[] = [];
  const agents = Object.keys(config.agents);
  const resolveAgents = (typed: string[], path: string[]) => {
    const names = typed.map((one) => spelled(one, agents));
    for (const unknown of names.filter((one) => !agents.includes(one)))
      problems.push(locate(path, `There is no agent "${unknown}". ${suggest(unknown, agents)}`));
    return names;
  };
  config.personas = withKeysSpelled(config.personas, knownPersonas);
  for (const [persona, rungs] of Object.entries(config.personas)) {
    if (!knownPersonas.includes(persona)) {
      const message = `There is no persona "${persona}". ${suggest(persona, knownPersonas)}`;
      problems.push(locate(['personas', persona], message, 'key'));
    }
    config.personas[persona] = resolveAgents(rungs, ['personas', persona]);
  }
  for (const [name, agent] of Object.entries(config.agents)) {
    if (!agent.fallback) continue;
    const path = ['agents', name, 'fallback'];
    agent.fallback = resolveAgents(agent.fallback, path);
    if (agent.fallback.includes(name))
      problems.push(locate(path, `"${name}" cannot stand in for itself. Name another agent.`));
  }
  return problems;
}
