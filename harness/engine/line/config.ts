import { isAbsolute, normalize } from 'node:path';
import * as z from 'zod';
import { agentSchema, variableName } from '../../agents/schema.ts';
import { suggest } from '../../workflow/nearest.ts';
import { count, name, numeral, oneOrMore, orEmpty, strict } from '../../workflow/schema.ts';
import { readYaml } from '../../workflow/yaml-source.ts';
import { LINE_FILE } from './folders.ts';

const text = z.string().trim().min(1);
const command = z.preprocess(
  (value) => (typeof value === 'string' || Array.isArray(value) ? { run: value } : value),
  strict({ run: text }),
);
const dollars = numeral(/^(\d+\.?\d*|\.\d+)$/, 'must be a number of dollars, such as 5 or 2.50.');
const insideRepository = text
  .transform((path) => normalize(path).replace(/\/$/, ''))
  .refine((path) => !isAbsolute(path) && !/^(\.\.?|~)(\/|$)/.test(path), 'must be a path inside the repository.');

const lineSchema = strict({
  repo: text.default('..'),
  base: text.optional(),
  setup: text.optional(),
  setup_inputs: oneOrMore(text).default([]),
  verify: oneOrMore(command).refine((all) => all.length > 0, 'needs at least one command: nothing passes by default.'),
  known_failures: oneOrMore(text).default([]),
  agents: z.record(name, agentSchema(strict)),
  personas: z.record(name, name),
  autonomy: z.enum(['manual', 'supervised', 'dark']).default('supervised'),
  deliver: z.enum(['manual', 'auto']).default('manual'),
  budget: orEmpty(strict({ usd: dollars.default(5), attempts: count.default(5) })),
  sandbox: z.enum(['required', 'none']).default('required'),
  env: oneOrMore(variableName).default([]),
  copy: oneOrMore(insideRepository).default([]),
});

export type LineConfig = z.output<typeof lineSchema>;

export function readConfig(source: string, knownPersonas: string[]) {
  const { value, problems, locate } = readYaml(LINE_FILE, source, lineSchema);
  for (const [persona, agent] of Object.entries(value?.personas ?? {})) {
    const agents = Object.keys(value?.agents ?? {});
    if (!knownPersonas.includes(persona)) {
      const message = `There is no persona "${persona}". ${suggest(persona, knownPersonas)}`;
      problems.push(locate(['personas', persona], message, 'key'));
    }
    if (!agents.includes(agent)) {
      problems.push(locate(['personas', persona], `There is no agent "${agent}". ${suggest(agent, agents)}`));
    }
  }
  return { config: problems.length > 0 ? undefined : value, problems, locate };
}
