import type { PresetName, ProcessAgent } from '../agent.ts';
import { claudeCode } from './claude-code.ts';
import { codex } from './codex.ts';
import { geminiCli } from './gemini-cli.ts';
import { opencode } from './opencode.ts';
import type { Preset, Settings } from './preset.ts';

/** In the order in which `init` prefers them. */
export const PRESETS: Record<PresetName, Preset> = {
  'claude-code': claudeCode,
  codex,
  'gemini-cli': geminiCli,
  opencode,
};

/** The agent's own preset, or that of each CLI that its `run` line names. */
export function presetsOf(agent: ProcessAgent): Preset[] {
  if (!('run' in agent)) return [PRESETS[agent.use]];
  // A flag's value, as in `--model claude`, is not a program.
  const words = agent.run.replace(/\s--(model|provider|agent)[ =]\S+/g, '').split(/[\s;&|()`"']+/);
  const programs = words.map((word) => word.replace(/^.*\//, '').replace(/@[^@]*$/, ''));
  return Object.values(PRESETS).filter(({ names }) => names.some((name) => programs.includes(name)));
}

export function settingsOf(agent: ProcessAgent, preset: Preset, env: Record<string, string>): Settings {
  const key = preset.keys.find((name) => env[name]);
  const fromShell = (key ? preset.withKey : preset.withLogin).filter((name) => process.env[name]);
  const brought = Object.fromEntries(fromShell.map((name) => [name, process.env[name] as string]));
  // A `run` line chooses its own model.
  return {
    ...('run' in agent ? {} : agent),
    env: { ...brought, ...env },
    named: agent.env,
    key,
    unwatched: 'run' in agent,
  };
}

export const installHint = ({ install }: Preset): string => `npm install -g ${install}`;
