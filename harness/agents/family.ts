import type { Common } from './settings.ts';

export const UNKNOWN_FAMILY = 'unknown';

/** Each family, and the other words that name it: its maker and its models. A version may follow any of them. */
const NAMES: Record<string, string> = {
  anthropic: 'claude|opus|opusplan|sonnet|haiku',
  openai: 'gpt|chatgpt|codex|o[1-9](?!\\d)',
  google: 'gemini|(?:code)?gemma',
  qwen: 'alibaba|codeqwen|qwq|qvq',
  meta: '(?:code)?llama|muse',
  mistral: 'mistralai|(?:code|dev|magi|mini)stral|mixtral|pixtral',
  deepseek: 'deepseekcoder',
  zhipu: 'zhipuai|zai|(?:chat)?glm|codegeex',
  moonshot: 'moonshotai|kimi',
  xai: 'x-ai|grok',
  microsoft: 'phi',
  huggingface: 'huggingfacetb|smollm',
  ibm: 'granite',
  cohere: 'command-[ar]',
  nvidia: 'nemotron',
  minimax: 'minimaxai',
  amazon: 'nova',
};

const FAMILIES = Object.entries(NAMES).map(([family, names]) => ({
  family,
  declared: new RegExp(`^(?:${family}|${names})[\\d.]*$`),
  inName: new RegExp(`(?<![a-z])(?:${family}|${names})(?![a-z])`),
}));

const VENDORS: Record<string, string> = { 'claude-code': 'anthropic', codex: 'openai', 'gemini-cli': 'google' };

/** Who made the agent's model. Agents of one family are not independent of each other, whatever their kinds. */
export function familyOf(agent: Pick<Common, 'model' | 'family'> & { use: string }): string {
  const declared = agent.family?.trim().toLowerCase();
  if (declared) return FAMILIES.find((each) => each.declared.test(declared))?.family ?? declared;
  // What comes before the last slash is a host or a folder: "openai/qwen3" is a Qwen behind OpenAI's protocol.
  const name = agent.model?.toLowerCase().split(/[/\\]/).at(-1) ?? '';
  const leadingWord = agent.use === 'openai-compatible' ? /^[a-z]+/.exec(name)?.[0] : undefined;
  return familyInName(name) ?? VENDORS[agent.use] ?? leadingWord ?? UNKNOWN_FAMILY;
}

/** The first that is named, so a distil such as DeepSeek-R1-Distill-Qwen goes with its teacher. */
function familyInName(name: string): string | undefined {
  const named = FAMILIES.map(({ family, inName }) => ({ family, at: name.search(inName) })).filter(({ at }) => at >= 0);
  return named.sort((a, b) => a.at - b.at)[0]?.family;
}

/** Whether a reviewer shares a builder's blind spots. Where its family is unknown, only the very same agent does. */
export function isKin(
  reviewer: { name: string; use: string; family: string },
  builder: { name: string; family: string },
): boolean {
  if (reviewer.family !== UNKNOWN_FAMILY) return reviewer.family === builder.family;
  return reviewer.name === builder.name && reviewer.use !== 'inbox';
}
