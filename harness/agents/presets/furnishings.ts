import type { ProcessAgent } from '../agent.ts';
import type { KeyCommand } from '../home/key-command.ts';
import { presetsOf, settingsOf } from './index.ts';
import type { Places } from './preset.ts';

export interface Furnishings {
  env: Record<string, string>;
  files: Record<string, string | undefined>;
  logins: string[];
  readable: string[];
  keyCommand?: KeyCommand;
}

/** What an agent's private home and environment need for the CLIs that it runs. */
export function furnishingsFor(agent: ProcessAgent, call: Places & { env: Record<string, string> }): Furnishings {
  const all: Furnishings = { env: {}, files: {}, readable: [], logins: [...(agent.login ?? [])] };
  for (const preset of presetsOf(agent)) {
    const settings = settingsOf(agent, preset, call.env);
    const { env, files, readable = [], keyCommand } = preset.furnish(settings, call);
    const brought = Object.entries(settings.env).filter(([name]) => !(name in call.env));
    for (const [name, value] of [...brought, ...Object.entries(env ?? {})]) if (value) all.env[name] = value;
    Object.assign(all.files, files);
    all.readable.push(...readable);
    all.keyCommand ??= keyCommand;
    if (!settings.key) all.logins.push(...preset.logins);
  }
  return all;
}
