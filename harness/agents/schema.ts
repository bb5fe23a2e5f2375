import * as z from 'zod';
import type { Agent } from './agent.ts';
import { modelServerKeys } from './model-server/settings.ts';
import type { Spelling } from './settings.ts';

// A new key has no default here: that would change the hash of an agent that an earlier run has pinned.
function kindsOf(spelling: Spelling) {
  const { object, oneOrMore, text, variable, dollars, duration } = spelling;
  const described = { model: text.optional(), family: text.optional(), env: oneOrMore(variable).default([]) };
  const called = {
    ...described,
    fallback: oneOrMore(text).optional(),
    price: object({ input: dollars, output: dollars, cached: dollars.optional() }).optional(),
    timeout: duration.optional(),
    idle: duration.optional(),
  };
  return {
    'claude-code': { ...called, effort: z.enum(['low', 'medium', 'high', 'xhigh', 'max']).optional() },
    command: { ...called, run: text },
    inbox: described,
    'openai-compatible': { ...called, ...modelServerKeys(spelling) },
  };
}

const WITHOUT_PRESET = ['codex', 'gemini-cli', 'opencode'];

export function agentSchema(spelling: Spelling): z.ZodType<Agent> {
  const { object } = spelling;
  const KINDS = kindsOf(spelling);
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
