import * as z from 'zod';
import type { Agent } from './agent.ts';

export const variableName = z.custom<string>(
  (name) => typeof name === 'string' && /^[A-Za-z_]\w*$/.test(name),
  'must be the name of a variable, with no value.',
);

const text = z.string().trim().min(1);
const variables = z.preprocess((value) => [value ?? []].flat(), z.array(variableName));
const common = { model: text.optional(), family: text.optional(), env: variables };

const KINDS = {
  'claude-code': { ...common, effort: z.enum(['low', 'medium', 'high', 'xhigh', 'max']).optional() },
  command: { ...common, run: text },
  inbox: common,
  'openai-compatible': {
    ...common,
    url: z
      .url({ protocol: /^https?$/, error: 'must be an http or https address.' })
      .default('http://127.0.0.1:8000/v1'),
    key_env: variableName.optional(),
  },
};

const WITHOUT_PRESET = ['codex', 'gemini-cli', 'opencode'];

/** `object` builds each kind's schema, so that the caller decides how unknown keys are reported. */
export function agentSchema(object: (shape: z.ZodRawShape) => z.ZodObject): z.ZodType<Agent> {
  const kinds = Object.entries(KINDS).map(([use, shape]) => object({ use: z.literal(use), ...shape }));
  const union = z.discriminatedUnion('use', kinds as [z.ZodObject, ...z.ZodObject[]]);
  // The union cannot say what is wrong with an agent of no known kind, such as a misspelt "use" or a misspelt kind.
  const ofKnownKind = z.any().check(({ value, issues }) => {
    if (Object.keys(KINDS).includes(value?.use)) return;
    const keys = Object.values(KINDS).flatMap(Object.keys);
    const shape = Object.fromEntries(keys.map((key) => [key, z.any().optional()]));
    const { error } = object({ use: z.enum(Object.keys(KINDS)), ...shape }).safeParse(value, { reportInput: true });
    if (WITHOUT_PRESET.includes(value?.use)) {
      const message = `cannot be "${value.use}": it has no preset. Give it \`use: command\`, as \`dark-factory init\` does.`;
      issues.push({ code: 'custom', path: ['use'], input: value.use, message });
      return;
    }
    issues.push(...((error?.issues ?? []) as typeof issues));
  });
  return ofKnownKind.pipe(union) as z.ZodType as z.ZodType<Agent>;
}
