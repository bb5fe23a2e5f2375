import type { ProcessAgent } from '../agent.ts';
import { isFree } from '../price.ts';
import { presetsOf, settingsOf } from './index.ts';
import { LOOKS_LIKE_A_KEY } from './preset.ts';

/** Who pays for an agent's calls. Those of an "unknown" payer count against the budget, as a key's do. */
export type Payer = 'key' | 'subscription' | 'nobody' | 'unknown';

export function payerOf(agent: ProcessAgent, env: Record<string, string>): Payer {
  if (isFree(agent)) return 'nobody';
  if (agent.billing) return agent.billing;
  if (billedKeyOf(agent, env)) return 'key';
  const presets = presetsOf(agent);
  const hasUrl = 'url' in agent && agent.url;
  const subscribes = presets.map((preset) => preset.subscribes?.(settingsOf(agent, preset, env)) ?? true);
  if (!hasUrl && presets.length > 0 && subscribes.every(Boolean)) return 'subscription';
  if (agent.price) return 'key';
  return hasUrl && !agent.login && !agent.env.some((name) => env[name]) ? 'nobody' : 'unknown';
}

export const isBilled = (payer: Payer): boolean => payer === 'key' || payer === 'unknown';

/** The variable or file that holds the key which the agent bills, if one is known. */
export function billedKeyOf(agent: ProcessAgent, env: Record<string, string>): string | undefined {
  const presets = presetsOf(agent);
  if (presets.length === 0) return agent.env.find((name) => env[name] && LOOKS_LIKE_A_KEY.test(name));
  const isSetInLine = (name: string) => 'run' in agent && new RegExp(`\\b${name}=["']?[^\\s"']`).test(agent.run);
  const keys = presets.map((preset) => {
    const settings = settingsOf(agent, preset, env);
    return settings.key ?? preset.keys.find(isSetInLine) ?? preset.otherKey(settings);
  });
  return keys.find(Boolean);
}

export function loginAdviceFor(agent: ProcessAgent, env: Record<string, string>): string {
  const key = billedKeyOf(agent, env);
  if (key && env[key]) return `Check the API key in ${key}.`;
  const [preset] = presetsOf(agent);
  if (!preset)
    return 'The agent has a private home. List its login files under `login:`, or name its key under `env:`.';
  const isVariable = key && !key.startsWith('~');
  const naming = `export it and give the agent \`env: [${isVariable ? key : (preset.keys[0] ?? 'NAME_OF_THE_KEY')}]\`.`;
  if (isVariable) return `A key is passed only when it is named: ${naming}`;
  if (key) return `Check the API key in ${key}; or, if the key is a variable, ${naming}`;
  return `${preset.howToLogIn}; or, to bill a key, ${naming}`;
}
