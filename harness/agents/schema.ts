import { normalize } from 'node:path';
import * as z from 'zod';
import type { Agent } from './agent.ts';
import { modelServerKeys } from './model-server/settings.ts';
import type { Spelling } from './settings.ts';

const PRICE_HELP = 'must be dollars for a million tokens, such as { input: 3, output: 15 }, or 0 for a free model.';
const MODEL_SERVER = /^(ollama|llama[ ._-]?(cpp|server)|lm[ _-]?studio|vllm|openai|openrouter|local)$/i;
const SERVER_HELP = 'Did you mean "openai-compatible"? That takes the `url` of any model server.';

function priceSchema({ object, dollars }: Spelling) {
  const isRates = (value: unknown) => value instanceof Object && 'input' in value && 'output' in value;
  return z
    .preprocess(
      (value) => (dollars.safeParse(value).data === 0 ? { input: value, output: value } : value),
      z.any().refine(isRates, PRICE_HELP),
    )
    .pipe(object({ input: dollars, output: dollars, cached: dollars.optional() }));
}

// A new key has no default here: that would change the hash of an agent that an earlier run has pinned.
function kindsOf(spelling: Spelling) {
  const { oneOrMore, text, variable, duration } = spelling;
  const described = { model: text.optional(), family: text.optional(), env: oneOrMore(variable).default([]) };
  const called = {
    ...described,
    fallback: oneOrMore(text).optional(),
    price: priceSchema(spelling).optional(),
    timeout: duration.optional(),
    idle: duration.optional(),
  };
  const login = oneOrMore(
    text
      .transform((path) => normalize(path.replace(/^(~|\$HOME)\//, '')).replace(/\/$/, ''))
      .refine((path) => !/^(\.\.?|~|)(\/|$)/.test(path), 'must be a path inside your home, such as .acme/token.json.'),
  ).optional();
  const url = z.url({ protocol: /^https?$/, error: 'must be an http or https address.' }).optional();
  const started = { ...called, login, billing: z.enum(['key', 'subscription']).optional() };
  const preset = { ...started, url, effort: text.optional(), args: oneOrMore(text).optional() };
  return {
    'claude-code': { ...preset, effort: z.enum(['low', 'medium', 'high', 'xhigh', 'max']).optional() },
    codex: preset,
    'gemini-cli': preset,
    opencode: preset,
    acp: { ...started, run: text, effort: text.optional() },
    command: { ...started, run: text },
    inbox: described,
    'openai-compatible': { ...called, ...modelServerKeys(spelling) },
  };
}

export function agentSchema(spelling: Spelling): z.ZodType<Agent> {
  const { object } = spelling;
  const KINDS = kindsOf(spelling);
  const kinds = Object.entries(KINDS).map(([use, shape]) => object({ use: z.literal(use), ...shape }));
  const union = z.discriminatedUnion('use', kinds as [z.ZodObject, ...z.ZodObject[]]);
  // The union cannot say what is wrong with an agent of no known kind, such as a misspelt "use" or a misspelt kind.
  const ofKnownKind = z.any().check(({ value, issues }) => {
    if (Object.keys(KINDS).includes(value?.use)) return;
    if (MODEL_SERVER.test(value?.use)) {
      issues.push({
        code: 'custom',
        path: ['use'],
        input: value.use,
        message: `cannot be "${value.use}". ${SERVER_HELP}`,
      });
      return;
    }
    const keys = Object.values(KINDS).flatMap(Object.keys);
    const shape = Object.fromEntries(keys.map((key) => [key, z.any().optional()]));
    const { error } = object({ use: z.enum(Object.keys(KINDS)), ...shape }).safeParse(value, { reportInput: true });
    issues.push(...((error?.issues ?? []) as typeof issues));
  });
  return ofKnownKind.pipe(union) as z.ZodType as z.ZodType<Agent>;
}
