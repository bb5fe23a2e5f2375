import { dirname } from 'node:path';
import { userJson } from '../home/real-home.ts';
import type { Places, Preset, Settings } from './preset.ts';
import { ownKeys, unsetInShells } from './shell-keys.ts';

const SETTINGS = '.gemini/settings.json';
const GOOGLE_LOGIN = 'oauth-personal';
const KEYS = ['GEMINI_API_KEY', 'GOOGLE_API_KEY', 'GOOGLE_GENAI_USE_VERTEXAI'];
const PROJECT = ['GOOGLE_CLOUD_PROJECT', 'GOOGLE_CLOUD_LOCATION'];

interface Event {
  id?: string;
  type?: string;
  role?: string;
  model?: string;
  content?: string;
  status?: string;
  error?: { message?: string };
  stats?: { input_tokens: number; output_tokens: number; total_tokens?: number; cached?: number };
  tokens?: { input: number; output: number; cached?: number; thoughts?: number } | null;
}

const usersOwn = () => userJson<{ model: { name?: string }; security: { auth?: { selectedType?: string } } }>(SETTINGS);
const modelOf = ({ model }: Settings) => model ?? usersOwn().model?.name;

function authOf({ key }: Settings): string {
  if (key) return key === 'GEMINI_API_KEY' ? 'gemini-api-key' : 'vertex-ai';
  return usersOwn().security?.auth?.selectedType ?? GOOGLE_LOGIN;
}

/** It has no flag for effort. Each generation has a setting of its own, so an alias such as "auto" takes none. */
function thinkingOf(model = ''): Record<string, object> {
  if (model.startsWith('gemini-2.5'))
    return { low: { thinkingBudget: 1024 }, medium: { thinkingBudget: 8192 }, high: { thinkingBudget: 24_576 } };
  const levels = /^gemini-[3-9]/.test(model) ? ['low', 'medium', 'high'] : [];
  return Object.fromEntries(levels.map((level) => [level, { thinkingLevel: level.toUpperCase() }]));
}

function effortOverrides(settings: Settings) {
  const model = modelOf(settings);
  const thinkingConfig = thinkingOf(model)[settings.effort ?? ''];
  const modelConfig = { generateContentConfig: { thinkingConfig } };
  return thinkingConfig ? [model, `${model}-customtools`].map((name) => ({ match: { model: name }, modelConfig })) : [];
}

const settingsFile = (settings: Settings, { out, inputs }: Places) =>
  JSON.stringify({
    security: { auth: { selectedType: authOf(settings) } },
    model: { name: modelOf(settings) },
    modelConfigs: { customOverrides: effortOverrides(settings) },
    context: { includeDirectories: [dirname(out), inputs] },
    general: {
      enableAutoUpdate: false,
      enableAutoUpdateNotification: false,
      maxAttempts: settings.unwatched ? 3 : undefined,
    },
    advanced: { ignoreLocalEnv: true },
    privacy: { usageStatisticsEnabled: false },
    skills: { enabled: false },
    hooksConfig: { enabled: false },
    experimental: { enableAgents: false, autoMemory: false },
  });

export const geminiCli: Preset<Event> = {
  title: 'Gemini CLI',
  program: 'gemini',
  install: '@google/gemini-cli',
  names: ['gemini', 'gemini-cli'],

  logins: ['oauth_creds.json', 'google_accounts.json', 'gemini-credentials.json', '.env'].map(
    (name) => `.gemini/${name}`,
  ),
  howToLogIn: 'Start `gemini` yourself and sign in',
  keys: KEYS,
  withKey: ['GOOGLE_GEMINI_BASE_URL', 'GOOGLE_VERTEX_BASE_URL', ...PROJECT],
  withLogin: PROJECT,
  otherKey: (settings) => (authOf(settings) === GOOGLE_LOGIN ? undefined : '~/.gemini'),

  furnish(settings, places) {
    // Its own redaction would also drop what the project needs, such as a database's address with a password in it.
    const { env, files } = unsetInShells(ownKeys(settings, KEYS), 'GEMINI_CLI', places.home);
    const GEMINI_SANDBOX = places.isConfined ? 'false' : undefined;
    return {
      env: { ...env, GOOGLE_GEMINI_BASE_URL: settings.url, GEMINI_SANDBOX, NO_BROWSER: 'true' },
      files: { ...files, [SETTINGS]: settingsFile(settings, places) },
    };
  },
  subcommand: [],
  flags: ({ model }) => ({
    '--skip-trust': true,
    '--output-format': 'stream-json',
    // No other mode has a shell tool when there is nobody to ask.
    '--approval-mode': 'yolo',
    '--extensions': 'none',
    '--allowed-mcp-server-names': 'none',
    '--model': model,
  }),

  read({ type, role, content, status, error, stats }) {
    if (type === 'tool_use' || role === 'assistant') return { working: true, said: content };
    if (type !== 'result') return undefined;
    const totals = stats && {
      inputTokens: stats.input_tokens,
      cachedTokens: stats.cached,
      // Only the total counts thoughts.
      outputTokens: Math.max(stats.output_tokens, (stats.total_tokens ?? 0) - stats.input_tokens),
    };
    return { ended: 'surely', totals, failure: status === 'error' ? { text: error?.message ?? '' } : undefined };
  },
  readText(line) {
    const [, status, text] = /^Attempt \d+ failed(?: with status (\d+))?\W+(.*)/.exec(line) ?? [];
    return text ? { retry: { text, status: Number(status) || undefined } } : undefined;
  },
  journal: {
    folder: '.gemini/tmp',
    read({ id, model, tokens }) {
      if (!tokens) return undefined;
      const { input, cached, output, thoughts = 0 } = tokens;
      return { model, request: { id, inputTokens: input, cachedTokens: cached, outputTokens: output + thoughts } };
    },
  },
  efforts: (settings) => Object.keys(thinkingOf(modelOf(settings))),
};
