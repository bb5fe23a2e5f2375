import { join } from 'node:path';
import { parseObject, userText } from '../home/real-home.ts';
import {
  keyOf,
  modelOf,
  OPENCODE_CONFIG,
  OPENCODE_LOGIN,
  opencodeConfig,
  providerOf,
  subscribes,
} from './opencode-config.ts';
import type { Preset, Reading } from './preset.ts';
import { ownKeys, unsetInShells } from './shell-keys.ts';

const MODEL_LIST = '.cache/opencode/models.json';
const OFF = 'AUTOUPDATE MODELS_FETCH LSP_DOWNLOAD PROJECT_CONFIG CLAUDE_CODE EXTERNAL_SKILLS'.split(' ');

interface Part {
  id?: string;
  text?: string;
  reason?: string;
  cost?: number;
  tokens?: { input: number; output: number; reasoning?: number; cache?: { read: number; write: number } };
}

interface Event {
  type?: string;
  part?: Part;
  error?: { name?: string; data?: { message?: string; statusCode?: number; responseHeaders?: Record<string, string> } };
}

function readStep({ id, reason, cost, tokens }: Part): Reading {
  const { read = 0, write = 0 } = tokens?.cache ?? {};
  const request = tokens && {
    id,
    inputTokens: tokens.input + read + write,
    cachedTokens: read,
    cacheWriteTokens: write,
    outputTokens: tokens.output + (tokens.reasoning ?? 0),
    // It gives 0 for a model that it has no price for.
    usd: cost || undefined,
  };
  return { request, ended: reason === 'stop' ? 'likely' : undefined };
}

export const opencode: Preset<Event> = {
  title: 'opencode',
  program: 'opencode',
  install: 'opencode-ai',
  names: ['opencode', 'opencode-ai'],

  logins: [OPENCODE_LOGIN],
  howToLogIn: 'Log in with `opencode auth login`',
  keys: [],
  withKey: [],
  withLogin: [],
  otherKey: keyOf,
  subscribes,

  furnish(settings, { home }) {
    const { env, files } = unsetInShells(ownKeys(settings, [keyOf(settings)]), 'OPENCODE', home);
    const models = userText(MODEL_LIST);
    const config = opencodeConfig(settings);
    return {
      env: {
        ...env,
        OPENCODE_MODELS_PATH: models && join(home, MODEL_LIST),
        ...Object.fromEntries(OFF.map((feature) => [`OPENCODE_DISABLE_${feature}`, '1'])),
      },
      files: {
        ...files,
        [OPENCODE_CONFIG]: config,
        [MODEL_LIST]: models,
        // In each new home it would download a library for plug-ins, of which there are none.
        '.config/opencode/.npmrc': 'offline=true\n',
      },
      readable: config.match(/(?<=\{file:)[^}]+/g) ?? [],
    };
  },
  subcommand: ['run'],
  flags: (settings, { workspace }) => ({
    '--pure': true,
    '--auto': true,
    '--format': 'json',
    // Its retries show only in its log.
    '--print-logs': true,
    '--log-level': 'ERROR',
    // With no title, it asks a model for one.
    '--title': 'dark-factory',
    '--dir': workspace,
    '--model': modelOf(settings),
    '--variant': settings.effort,
  }),

  read({ type, part, error }) {
    if (type === 'step_finish' && part) return readStep(part);
    if (type !== 'error') return part && { working: true, said: part.text };
    const { message = error?.name, statusCode: status, responseHeaders } = error?.data ?? {};
    const wait = responseHeaders?.['retry-after'];
    // Such an error only refers to the line logged before it.
    if (message?.includes('Check server logs')) return { ended: 'surely' };
    return { ended: 'surely', failure: { text: `${message}${wait ? ` (Retry-After: ${wait})` : ''}`, status } };
  },
  readText(line) {
    const [, what, text] = /level=ERROR .*?message=("stream error"|failed) .*?error="((?:\\.|[^"])*)"/.exec(line) ?? [];
    if (!text) return undefined;
    return what === 'failed' ? { failure: { text } } : { retry: { text } };
  },
  async efforts(settings, ask) {
    const provider = providerOf(settings);
    if (!provider || settings.url) return undefined;
    const entries = (await ask(['models', provider, '--verbose'])).split(/^(?=\S+\n\{)/m);
    const entry = entries.find((text) => text.startsWith(`${modelOf(settings)}\n`));
    const model = parseObject<{ variants?: object }>(entry?.slice(entry.indexOf('\n')));
    return model && Object.keys(model.variants ?? {});
  },
};
