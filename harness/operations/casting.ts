import type { Agent } from '../agents/agent.ts';
import { type Surroundings, whyNotReady } from '../agents/readiness.ts';
import { agentCell } from '../engine/calls/agent-cell.ts';
import type { Bundle } from '../engine/line/bundle.ts';
import { castOf } from '../engine/line/cast.ts';
import type { Line } from '../engine/line/folders.ts';
import { repositoryOf } from '../engine/line/site.ts';
import { stepsWithin } from '../workflow/flow.ts';

/** The repository, and the commit in it that work starts from. */
export interface Start {
  root: string;
  commit: string;
}

export const surroundingsOf = (line: Line, config: Bundle['config'], start?: Start): Surroundings => ({
  shared: line.agents,
  lineFolder: line.folder,
  variables: config.env,
  source: start && { ...start, setup: config.setup, copy: config.copy },
  confine: async (call, agent) =>
    agentCell({ line, config, repository: await repositoryOf(line, config) }, call, agent),
});

/** Personas of the workflow that no working agent plays. One whose artifact is `given` needs none. */
export async function castingProblems(
  line: Line,
  { flow, config }: Bundle,
  start?: Start,
  given: string[] = [],
): Promise<string[]> {
  const personas = new Set(
    stepsWithin(flow).flatMap(({ persona, writes }) => (persona && !given.includes(writes ?? '') ? persona : [])),
  );
  const uncast = [...personas]
    .filter((persona) => castOf(config, persona).length === 0)
    .map((persona) => `${flow.name} needs an agent to play "${persona}". Name one under "personas" in line.yaml.`);
  const unready = Object.entries<Agent>(config.agents).map(async ([name, agent]) => {
    const part = [...personas].find((persona) => castOf(config, persona).includes(name));
    const why = part && (await whyNotReady(agent, surroundingsOf(line, config, start)));
    return why ? `The agent "${name}" cannot play "${part}": ${why}` : [];
  });
  return [...uncast, ...(await Promise.all(unready)).flat()];
}
