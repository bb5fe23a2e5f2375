import { existsSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { readText, writeWhole } from '../../system/files.ts';
import { findOnPath } from '../../system/path.ts';
import { sha256 } from '../../system/text.ts';
import type { PresetAgent } from '../agent.ts';
import { type Housed, inPrivateHome } from '../home/private-home.ts';
import { inTrialFolder } from '../trial.ts';
import { installHint, PRESETS, settingsOf } from './index.ts';

const TIMEOUT_MS = 30_000;

type Context = Pick<Housed, 'shared' | 'env'>;

/** What a CLI prints for `args`, with no model call. An answer is kept until the program or `about` changes. */
async function ask(agent: PresetAgent, context: Context, args: string[], about?: unknown) {
  const program = findOnPath(PRESETS[agent.use].program);
  if (!program) return { failed: true, text: '' };
  const { size, ctimeMs } = statSync(program);
  // A version manager's shim stays the same when the CLI behind it changes, so no answer outlives the day.
  const identity = [realpathSync(program), size, ctimeMs, args, about];
  const kept = join(context.shared, 'answers', sha256(JSON.stringify(identity)));
  if (existsSync(kept) && Date.now() - statSync(kept).mtimeMs < 86_400_000)
    return { failed: false, text: readText(kept) };

  const { failed, stdout, stderr } = await inTrialFolder(context, (trial) =>
    inPrivateHome(agent, trial, ({ env, workspace: cwd }) =>
      execa(program, args, { env, cwd, extendEnv: false, stdin: 'ignore', reject: false, timeout: TIMEOUT_MS }),
    ),
  );
  const text = (failed ? stderr || stdout : stdout || stderr) ?? '';
  return { failed, text, keep: () => writeWhole(kept, text) };
}

/** What is wrong with the installed CLI, and the fix. */
export async function whyCliUnfit(agent: PresetAgent, context: Context): Promise<string | undefined> {
  const preset = PRESETS[agent.use];
  const { program, title, subcommand } = preset;
  const install = `\`${installHint(preset)}\``;
  if (!findOnPath(program))
    return `\`${program}\` is not on PATH. Install it with ${install}, or choose another agent.`;
  if (agent.use === 'opencode' && agent.url && !agent.model) return 'with a "url", opencode needs a "model". Name one.';
  const args = [...subcommand, '--help'];
  const { failed, text, keep } = await ask(agent, context, args);
  if (failed)
    return `\`${program} ${args.join(' ')}\` failed. Reinstall it with ${install}.\n${text.slice(-500)}`.trim();

  const offered = new Set(text.match(/--\w[\w-]*/g));
  const anywhere = { home: '', workspace: '', out: '', inputs: '', usdLeft: 1 };
  const flags = Object.entries(preset.flags(settingsOf(agent, preset, context.env), anywhere));
  const lacking = flags.filter(([flag, value]) => value !== undefined && !offered.has(flag)).map(([flag]) => flag);
  // A wrapper that prints no help says nothing about what it takes.
  if (lacking.length > 0 && offered.size > 0)
    return `this ${title} lacks ${lacking.join(', ')}. Update it with ${install}; if it is the newest, update Dark Factory.`;
  keep?.();
  return undefined;
}

/** Says so if the agent's model does not take its `effort`, which the CLI would drop or send on in silence. */
export async function unheededEffort(agent: PresetAgent, context: Context): Promise<string | undefined> {
  const { effort, model = 'default model' } = agent;
  if (!effort) return undefined;
  const preset = PRESETS[agent.use];
  const taken = await preset.efforts(settingsOf(agent, preset, context.env), async (args) => {
    const { failed, text, keep } = await ask(agent, context, args, agent);
    if (!failed) keep?.();
    return text;
  });
  if (!taken || taken.includes(effort)) return undefined;
  const fix =
    taken.length > 0 ? `Choose one of ${taken.join(', ')}.` : 'Remove it, or name in full a model that takes one.';
  return `${preset.title}'s ${model} does not take \`effort: ${effort}\`. ${fix}`;
}
