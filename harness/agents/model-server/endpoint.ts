import * as z from 'zod';
import { DEFAULT_URL, lensName, type ModelServerAgent, tuning, whole } from './settings.ts';

const DEFAULT_IDLE_MS = 20 * 60_000;
const PREFIX = 'DF_SKEPTIC_';

const endpointSchema = tuning.extend({
  url: z
    .url({ protocol: /^https?$/, error: 'is not an http(s) URL.' })
    .default(DEFAULT_URL)
    .transform((url) => url.replace(/\/+$/, '')),
  model: z.string().optional(),
  api_key: z.string().optional(),
  idle_ms: whole(1).default(DEFAULT_IDLE_MS),
  lenses: z.preprocess((list) => String(list).split(/[\s,]+/), z.array(lensName)).optional(),
});

/** A model, and how to ask it. */
export type Endpoint = z.infer<typeof endpointSchema>;

const KEYS = endpointSchema.keyof().options;
const variableFor = (key: unknown) => `${PREFIX}${String(key).toUpperCase()}`;

const RENAMED: Record<string, string> = { key_env: 'api_key', idle: 'idle_ms' };

/** Adds its variable to each setting that `text` names, for a Skeptic that has no line.yaml. */
export const withVariables = (text: string): string =>
  text.replace(/`(\w+)`/g, (named, setting: string) => {
    const key = KEYS.find((one) => one === (RENAMED[setting] ?? setting));
    return key ? `${named} (${variableFor(key)})` : named;
  });

export function variablesOf(agent: ModelServerAgent): Record<string, string> {
  const values = { ...agent, api_key: agent.key_env && process.env[agent.key_env], idle_ms: agent.idle };
  return Object.fromEntries(
    KEYS.flatMap((key) => (values[key] === undefined ? [] : [[variableFor(key), String(values[key])]])),
  );
}

export function endpointFrom(variables: NodeJS.ProcessEnv): Endpoint {
  const given = Object.fromEntries(KEYS.map((key) => [key, variables[variableFor(key)] || undefined]));
  const { data, error } = endpointSchema.safeParse(given);
  if (data) return data;
  const [name, problem] = [variableFor(error.issues[0]?.path[0]), error.issues[0]?.message];
  throw new Error(`${name} ("${variables[name]}") cannot be used: ${problem}`);
}

export const endpointOf = (agent: ModelServerAgent): Endpoint => endpointFrom(variablesOf(agent));
