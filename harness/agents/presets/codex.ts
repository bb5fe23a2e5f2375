import { parseObject, userJson } from '../home/real-home.ts';
import { CODEX_CONFIG, codexConfig, NO_SANDBOX, usersConfig } from './codex-config.ts';
import type { Preset, Tokens } from './preset.ts';

const LOGIN = '.codex/auth.json';

type Usage = Partial<Record<`${'input' | 'output' | 'cached_input' | 'cache_write_input'}_tokens`, number>>;
type Catalogue = { models?: { slug: string; supported_reasoning_levels?: { effort: string }[] }[] };

interface Event {
  type?: string;
  message?: string;
  error?: { message?: string };
  item?: { type?: string; text?: string };
  usage?: Usage;
  payload?: { model?: string; info?: { total_token_usage?: Usage } };
}

const tokensIn = (usage: Usage = {}): Tokens => ({
  inputTokens: usage.input_tokens,
  cachedTokens: usage.cached_input_tokens,
  cacheWriteTokens: usage.cache_write_input_tokens,
  outputTokens: usage.output_tokens,
});

export const codex: Preset<Event> = {
  title: 'Codex',
  program: 'codex',
  install: '@openai/codex',
  names: ['codex', 'codex-acp'],

  logins: [LOGIN],
  howToLogIn: `Log in with \`codex login\`, with cli_auth_credentials_store = "file" in ~/${CODEX_CONFIG}`,
  keys: ['CODEX_API_KEY', 'OPENAI_API_KEY'],
  withKey: ['OPENAI_BASE_URL'],
  withLogin: [],
  otherKey({ url, env }) {
    if (url ?? env.OPENAI_BASE_URL) return undefined;
    const { provider, providerKey } = usersConfig();
    if (/env_key|bearer_token|headers|\.auth\]/.test(provider)) return providerKey ?? `~/${CODEX_CONFIG}`;
    const { OPENAI_API_KEY, auth_mode } = userJson<Record<string, string>>(LOGIN);
    return OPENAI_API_KEY && auth_mode !== 'chatgpt' ? `~/${LOGIN}` : undefined;
  },

  furnish: (settings, places) => ({
    env: {
      CODEX_API_KEY: settings.key && settings.env[settings.key],
      NO_BROWSER: '1',
      // Its ACP adapter sets the sandbox by this, whatever the file says.
      INITIAL_AGENT_MODE: places.isConfined ? 'agent-full-access' : undefined,
    },
    files: { [CODEX_CONFIG]: codexConfig(settings, places) },
  }),
  withoutOwnSandbox: (line) => line.replace(/(?<=\s(?:--sandbox|-s)[ =]["']?)workspace-write\b/g, NO_SANDBOX),
  subcommand: ['exec'],
  flags: ({ model }) => ({ '--json': true, '--ignore-rules': true, '--skip-git-repo-check': true, '--model': model }),

  read({ type, message = '', error, item, usage }) {
    if (type === 'turn.completed') return { ended: 'surely', totals: tokensIn(usage) };
    if (type === 'turn.failed') return { ended: 'surely', failure: { text: error?.message ?? '' } };
    if (type === 'error') return { retry: { text: message.replace(/^Reconnecting\W+[\d/]+ \((.*)\)$/s, '$1') } };
    if (!item || item.type === 'error') return undefined;
    return { working: true, said: item.type === 'agent_message' ? item.text : undefined };
  },
  journal: {
    folder: '.codex/sessions',
    read({ type, payload }, file) {
      if (type === 'turn_context') return { model: payload?.model };
      const usage = payload?.info?.total_token_usage;
      return usage && { request: { id: file, ...tokensIn(usage) } };
    },
  },
  async efforts({ model = usersConfig().textOf('model') }, ask) {
    const { models = [] } = parseObject<Catalogue>(await ask(['debug', 'models', '--bundled'])) ?? {};
    const listed = model ? models.find(({ slug }) => slug === model) : models[0];
    if (!listed) return /^gpt-[34]/.test(model ?? '') ? [] : undefined;
    return listed.supported_reasoning_levels?.map(({ effort }) => effort);
  },
};
