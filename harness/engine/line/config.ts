import { isAbsolute, normalize } from 'node:path';
import * as z from 'zod';
import { agentSchema } from '../../agents/schema.ts';
import { count, duration, name, numeral, oneOrMore, orEmpty, strict } from '../../workflow/schema.ts';
import { readYaml } from '../../workflow/yaml-source.ts';
import { resolveNames } from './config-names.ts';
import { LINE_FILE } from './folders.ts';
import { sandboxSchema } from './sandbox-settings.ts';

const text = z.string().trim().min(1);
const variable = z.custom<string>(
  (value) => typeof value === 'string' && /^[A-Za-z_]\w*$/.test(value),
  'must be the name of a variable, with no value.',
);
const command = z.preprocess(
  (value) => (typeof value === 'string' || Array.isArray(value) ? { run: value } : value),
  strict({ run: text }),
);
const dollars = numeral(/^(\d{1,15}(\.\d*)?|\.\d+)$/, 'must be a number of dollars, such as 5 or 2.50.');
const insideRepository = text
  .transform((path) => normalize(path).replace(/\/$/, ''))
  .refine((path) => !isAbsolute(path) && !/^~(\/|$)|(^|\/)\.\.?$/.test(path), 'must be a path inside the repository.');

const lineSchema = strict({
  repo: text.default('..'),
  base: text.optional(),
  setup: text.optional(),
  setup_inputs: oneOrMore(text).default([]),
  verify: oneOrMore(command).refine((all) => all.length > 0, 'needs at least one command: nothing passes by default.'),
  known_failures: oneOrMore(text).default([]),
  judge: oneOrMore(text).optional(),
  agents: z.record(name, agentSchema({ object: strict, oneOrMore, text, variable, count, dollars, duration })),
  personas: z.record(
    name,
    oneOrMore(name).refine((all) => all.length > 0, 'needs an agent.'),
  ),
  autonomy: z.enum(['manual', 'supervised', 'dark']).default('supervised'),
  deliver: z.enum(['manual', 'auto']).default('manual'),
  budget: orEmpty(
    strict({
      usd: dollars.default(5),
      attempts: count.default(5),
      tokens: count.optional(),
      time: duration.optional(),
      daily: dollars.optional(),
    }),
  ),
  notify: text.optional(),
  repro_timeout: duration.optional(),
  sandbox: sandboxSchema,
  env: oneOrMore(variable).default([]),
  copy: oneOrMore(insideRepository).default([]),
});

export type LineConfig = z.output<typeof lineSchema>;

export function readConfig(source: string, knownPersonas: string[]) {
  const { value, problems, locate } = readYaml(LINE_FILE, source, lineSchema);
  if (value) problems.push(...resolveNames(value, knownPersonas, locate));
  return { config: problems.length > 0 ? undefined : value, problems, locate };
}
