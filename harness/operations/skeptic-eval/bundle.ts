import * as z from 'zod';
import { Bundle, requireConfig } from '../../engine/line/bundle.ts';
import { readSources, type Sources } from '../../engine/line/files.ts';
import { LINE_FILE, lineAt } from '../../engine/line/folders.ts';
import { UsageError } from '../../system/errors.ts';
import { gateFile, workflowFile } from '../../workflow/flow.ts';
import { suggest } from '../../workflow/nearest.ts';
import { spelled } from '../../workflow/spelling.ts';
import { readYaml } from '../../workflow/yaml-source.ts';
import { castingProblems } from '../casting.ts';

export interface Choice {
  agent?: string;
  url?: string;
  model?: string;
}

const NAME = 'skeptic-eval';
const WORKFLOW = {
  name: NAME,
  inputs: ['task'],
  steps: {
    tests: { gate: NAME, next: 'skeptic' },
    skeptic: {
      persona: 'skeptic',
      reads: ['task', 'diff', 'evidence'],
      feedback: ['challenge'],
      writes: 'challenge',
      gate: 'auditor-pre-request',
      max: 2,
      next: { satisfied: '$done', issues: '$done' },
    },
  },
};
const TESTS_GATE = `. "$DF_GATES/gate-lib.sh" strict
engine verify
verification_is_green || refuse "The eval's own tests fail here: $(rows verification.problems)" "Node 20.19 or later on PATH."
pass
`;

// Values stay as they were typed, since they are to be read again.
const settings = z.record(z.string().toLowerCase(), z.unknown());
const typedLine = settings.pipe(
  z.object({
    agents: z.record(z.string(), settings).default({}),
    budget: z.unknown().optional(),
    env: z.unknown().optional(),
    sandbox: z.unknown().optional(),
    repro_timeout: z.unknown().optional(),
  }),
);

/** The protocol, gates and budget of the line in `folder`, if any, with one agent and the corpus's way to run tests. */
export async function bundleFor(folder: string | undefined, choice: Choice): Promise<Bundle> {
  const sources = readSources(folder);
  const config = folder ? requireConfig(sources) : undefined;
  const { agents, ...kept } = readYaml(LINE_FILE, sources.files[LINE_FILE] ?? '', typedLine).value ?? { agents: {} };
  const name = choice.url
    ? 'server'
    : choice.agent
      ? spelled(choice.agent, Object.keys(agents))
      : config?.personas.skeptic?.[0];
  if (!name) throw new UsageError('No agent plays "skeptic". Name one with --agent, or under "personas" in line.yaml.');
  const chosen = choice.url ? { use: 'openai-compatible', url: choice.url } : agents[name];
  if (!chosen) throw new UsageError(`There is no agent "${name}". ${suggest(name, Object.keys(agents))}`);
  if (String(chosen.use).toLowerCase() === 'inbox')
    throw new UsageError(`The agent "${name}" is an inbox, which has no model to score. Name another with --agent.`);

  const otherModel = choice.model && { model: choice.model, family: undefined, price: undefined };
  const line = {
    ...kept,
    verify: 'node --test --test-reporter=tap >"$DF_REPORT"',
    // A stand-in's reviews would be scored as this agent's.
    agents: { [name]: { ...chosen, ...otherModel, fallback: undefined } },
    personas: { skeptic: name },
  };
  const files: Sources['files'] = {
    ...sources.files,
    [LINE_FILE]: JSON.stringify(line),
    [workflowFile(NAME)]: JSON.stringify(WORKFLOW),
    [gateFile(NAME)]: TESTS_GATE,
  };
  const bundle = new Bundle({ ...sources, files }, NAME);
  const problems = await castingProblems(lineAt(folder ?? '.'), bundle);
  if (problems.length > 0) throw new UsageError(problems.join('\n'));
  return bundle;
}
