import type { ProcessAgent } from '../agent.ts';
import { presetsOf, settingsOf } from './index.ts';
import { LOOKS_LIKE_A_KEY } from './preset.ts';

/** The variable or file that holds the key which the agent bills. Undefined for a subscription, or no account at all. */
export function billedKeyOf(agent: ProcessAgent, env: Record<string, string>): string | undefined {
  const presets = presetsOf(agent);
  if (presets.length === 0) return agent.env.find((name) => env[name] && LOOKS_LIKE_A_KEY.test(name));
  const keys = presets.map((preset) => {
    const settings = settingsOf(agent, preset, env);
    return settings.key ?? preset.otherKey(settings);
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
