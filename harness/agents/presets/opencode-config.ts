import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { inRealHome, userJson } from '../home/real-home.ts';
import { LOOKS_LIKE_A_KEY, type Settings } from './preset.ts';

export const OPENCODE_CONFIG = '.config/opencode/opencode.json';
export const OPENCODE_LOGIN = '.local/share/opencode/auth.json';

const GATEWAY = 'gateway';

interface Config {
  model?: string;
  provider?: Record<string, { options?: { apiKey?: string } }>;
}

function usersOwn(): Config {
  const [plain, commented] = [OPENCODE_CONFIG, `${OPENCODE_CONFIG}c`].map((path) => userJson<Config>(path));
  const { recent } = userJson<{ recent: { providerID: string; modelID: string }[] }>(
    '.local/state/opencode/model.json',
  );
  const lastUsed = recent?.[0] && `${recent[0].providerID}/${recent[0].modelID}`;
  return {
    model: commented?.model ?? plain?.model ?? lastUsed,
    provider: { ...plain?.provider, ...commented?.provider },
  };
}

/** As PROVIDER/MODEL. */
export const modelOf = ({ model, url }: Settings): string | undefined =>
  url ? `${GATEWAY}/${model}` : (model ?? usersOwn().model);

export const providerOf = (settings: Settings): string | undefined => modelOf(settings)?.split('/')[0];

/** The kind of login that the model's provider has, or with no model, that each provider has. */
function loginKinds(settings: Settings): (string | undefined)[] {
  const provider = providerOf(settings);
  const logins = userJson<Record<string, { type?: string }>>(OPENCODE_LOGIN);
  return (provider ? [logins[provider]] : Object.values(logins)).map((login) => login?.type);
}

export const subscribes = (settings: Settings): boolean => loginKinds(settings).includes('oauth');

/** The variable or file that holds the key for the model's provider. */
export function keyOf(settings: Settings): string | undefined {
  const { env, named, url } = settings;
  const provider = providerOf(settings);
  const usual = `${url ? 'OPENAI' : provider?.toUpperCase()}_API_KEY`;
  const variable = [usual, ...named].find((name) => env[name] && LOOKS_LIKE_A_KEY.test(name));
  if (url) return variable;
  if (loginKinds(settings).includes('api')) return `~/${OPENCODE_LOGIN}`;
  if (subscribes(settings)) return undefined;
  if (variable) return variable;
  return usersOwn().provider?.[provider ?? '']?.options?.apiKey ? `~/${OPENCODE_CONFIG}` : undefined;
}

export function opencodeConfig(settings: Settings): string {
  const config = {
    model: modelOf(settings),
    provider: settings.url ? gatewayFor(settings) : usersOwn().provider,
    autoupdate: false,
    share: 'disabled',
    snapshot: false,
    // A subagent's tokens are not in the output, so they could not be counted.
    permission: { external_directory: 'allow', task: 'deny' },
  };
  // A provider may keep its key in a file, named from the home or from the real config.
  return JSON.stringify(config)
    .replaceAll('{file:~/', () => `{file:${homedir()}/`)
    .replace(/\{file:(?!\/)/g, () => `{file:${dirname(inRealHome(OPENCODE_CONFIG))}/`);
}

function gatewayFor(settings: Settings) {
  const { url, model = '', effort } = settings;
  const key = keyOf(settings);
  const options = { baseURL: url, apiKey: key && `{env:${key}}` };
  const variants = effort && { [effort]: { reasoningEffort: effort } };
  return { [GATEWAY]: { npm: '@ai-sdk/openai-compatible', options, models: { [model]: { variants } } } };
}
