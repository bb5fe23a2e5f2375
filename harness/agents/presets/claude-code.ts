import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { shellWord } from '../../system/text.ts';
import { userJson } from '../home/real-home.ts';
import { type ClaudeEvent, readClaudeEvent } from './claude-code-events.ts';
import type { Preset, Settings } from './preset.ts';
import { ownKeys } from './shell-keys.ts';

const SETTINGS = '.claude/settings.json';
const ACCOUNT = '.claude.json';
const BEFORE_COMMANDS = '.claude/before-commands.sh';
const KEY = '.claude/key';
const LOGIN_TOKEN = 'CLAUDE_CODE_OAUTH_TOKEN';
const KEYS = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'].concat(
  ['BEDROCK', 'VERTEX', 'FOUNDRY'].map((cloud) => `CLAUDE_CODE_USE_${cloud}`),
);
const PROVIDER_VARIABLE = /^(ANTHROPIC_|AWS_|VERTEX_|CLOUD_ML_|CLAUDE_CODE_(USE_|OAUTH_|SKIP_\w+_AUTH))/;

// Claude Code drops or lowers any other effort for these models, and says nothing.
const FEWER_EFFORTS: [RegExp, string[]][] = [
  [/claude-3|haiku-4|sonnet-4(?!-[6-9])|opus-4(?!-[5-9])/, []],
  [/opus-4-5/, ['low', 'medium', 'high']],
  [/(opus|sonnet)-4-6/, ['low', 'medium', 'high', 'max']],
];

/** The user's own model, and their provider unless line.yaml gives one. */
function usersOwn({ key, url }: Settings) {
  const { model, env, apiKeyHelper } = userJson<{ model: string; env: object; apiKeyHelper: string }>(SETTINGS);
  if (key || url) return { model };
  return {
    model,
    env: Object.fromEntries(Object.entries(env ?? {}).filter(([name]) => PROVIDER_VARIABLE.test(name))),
    apiKeyHelper: apiKeyHelper && `export HOME=${shellWord(homedir())}; ${apiKeyHelper}`,
  };
}

function account() {
  const { oauthAccount, primaryApiKey } = userJson<{ oauthAccount: object; primaryApiKey: string }>(ACCOUNT);
  return { oauthAccount, primaryApiKey };
}

export const claudeCode: Preset<ClaudeEvent> = {
  title: 'Claude Code',
  program: 'claude',
  install: '@anthropic-ai/claude-code',
  names: ['claude', 'claude-code', 'claude-agent-acp', 'claude-code-acp'],

  logins: ['.claude/.credentials.json'],
  howToLogIn: 'Log in with `claude auth login`, or export CLAUDE_CODE_OAUTH_TOKEN from `claude setup-token`',
  keys: KEYS,
  withKey: ['ANTHROPIC_BASE_URL', 'ANTHROPIC_CUSTOM_HEADERS'],
  withLogin: [LOGIN_TOKEN],
  otherKey(settings) {
    const { env, apiKeyHelper } = usersOwn(settings);
    if (apiKeyHelper || KEYS.some((name) => env?.[name])) return `~/${SETTINGS}`;
    return account().primaryApiKey ? `~/${ACCOUNT}` : undefined;
  },

  furnish(settings, { home, isConfined }) {
    const own = usersOwn(settings);
    const keyCommand = isConfined && own.apiKeyHelper ? { line: own.apiKeyHelper, file: join(home, KEY) } : undefined;
    const apiKeyHelper = keyCommand ? `cat ${shellWord(keyCommand.file)}` : own.apiKeyHelper;
    return {
      env: {
        ANTHROPIC_BASE_URL: settings.url,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1',
        CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
        CLAUDE_CODE_MAX_RETRIES: settings.unwatched ? (settings.env.CLAUDE_CODE_MAX_RETRIES ?? '4') : undefined,
        CLAUDE_ENV_FILE: join(home, BEFORE_COMMANDS),
        DISABLE_AUTOUPDATER: '1',
      },
      files: {
        [SETTINGS]: JSON.stringify({ ...own, apiKeyHelper }),
        [ACCOUNT]: JSON.stringify(settings.key ? {} : account()),
        [KEY]: keyCommand && '\n',
        [BEFORE_COMMANDS]: `unset ${[LOGIN_TOKEN, ...ownKeys(settings, KEYS)].join(' ')}\n`,
      },
      keyCommand,
    };
  },
  subcommand: [],
  flags: ({ model, effort, price }, { home, out, inputs, usdLeft }) => ({
    '--print': true,
    '--output-format': 'stream-json',
    '--verbose': true,
    // Only these events give a request's output tokens before the call is over.
    '--include-partial-messages': true,
    '--safe-mode': true,
    '--setting-sources': '',
    '--settings': join(home, SETTINGS),
    '--strict-mcp-config': true,
    '--no-session-persistence': true,
    '--permission-mode': 'acceptEdits',
    '--tools': 'Read,Write,Edit,Glob,Grep,Bash',
    '--allowedTools': 'Bash',
    '--model': model,
    '--effort': effort,
    // It counts at list prices, which a `price` in line.yaml overrules.
    '--max-budget-usd': price || !usdLeft ? undefined : Math.max(usdLeft, 0.0001).toFixed(4),
    '--add-dir': [dirname(out), inputs],
  }),

  read: readClaudeEvent,
  efforts(settings) {
    const model = settings.model ?? usersOwn(settings).model ?? '';
    return FEWER_EFFORTS.find(([models]) => models.test(model))?.[1];
  },
};
