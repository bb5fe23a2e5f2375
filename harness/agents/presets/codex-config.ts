import { realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inRealHome, userText } from '../home/real-home.ts';
import { toolchains } from '../home/toolchains.ts';
import type { Places, Settings } from './preset.ts';
import { ownKeys } from './shell-keys.ts';

export const CODEX_CONFIG = '.codex/config.toml';

const OWN_PROVIDER = 'dark-factory';
export const NO_SANDBOX = 'danger-full-access';
const FOR_MODEL = ['model', 'model_reasoning_effort', 'model_context_window'];
const FOR_PROVIDER = ['model_provider', 'openai_base_url', 'chatgpt_base_url', 'forced_chatgpt_workspace_id'];
const FEATURES_OFF = `plugins remote_plugin apps hooks memories api_key_model_discovery daemon_auto_start daemon_updates
  unbounded_connection_retries`.split(/\s+/);

/** The user's config.toml, cut at its headings. Values and tables are kept as TOML text, to be written out again as they are. */
export function usersConfig() {
  const [top = '', ...tables] = `\n${userText(CODEX_CONFIG) ?? ''}`.split(/^(?=[ \t]*\[\[?[\w"'])/m);
  const entries = [...top.matchAll(/^[ \t]*(\w+)\s*=\s*("[^"\n]+"|'[^'\n]+'|\d+)/gm)];
  const values: Partial<Record<string, string>> = Object.fromEntries(entries.map(([, key, value]) => [key, value]));
  const textOf = (key: string) => values[key]?.slice(1, -1);
  const isChosen = (table: string) =>
    /^\s*\[model_providers\.["']?([^"'.\]]+)/.exec(table)?.[1] === (textOf('model_provider') ?? 'openai');
  const provider = tables.filter(isChosen).join('\n');
  return { values, textOf, provider, providerKey: /env_key\s*=\s*["'](\w+)/.exec(provider)?.[1] };
}

export function codexConfig(settings: Settings, places: Places): string {
  const { effort, key, env, url = env.OPENAI_BASE_URL } = settings;
  const own = usersConfig();
  // A key that the user's own provider does not ask for is meant for OpenAI.
  const keepsProvider = !url && (!key || own.provider.includes(key));
  const carried = [...FOR_MODEL, ...(keepsProvider ? FOR_PROVIDER : [])].map((name) => [name, own.values[name]]);
  const gateway = { name: url, base_url: url, wire_api: 'responses', env_key: key };
  const set = {
    model_reasoning_effort: effort,
    approval_policy: 'never',
    // Its sandbox does not start in some containers, where the user will have turned it off.
    sandbox_mode: places.isConfined || own.textOf('sandbox_mode') === NO_SANDBOX ? NO_SANDBOX : 'workspace-write',
    'shell_environment_policy.exclude': ['CODEX_API_KEY', ...ownKeys(settings, [key ?? own.providerKey])],
    'sandbox_workspace_write.network_access': true,
    'sandbox_workspace_write.writable_roots': writableFolders(places),
    [`projects.${JSON.stringify(places.workspace)}.trust_level`]: 'untrusted',
    project_doc_max_bytes: 0,
    'skills.include_instructions': false,
    cli_auth_credentials_store: 'file',
    check_for_update_on_startup: false,
    'analytics.enabled': false,
    'feedback.enabled': false,
    'otel.metrics_exporter': 'none',
    ...Object.fromEntries(FEATURES_OFF.map((feature) => [`features.${feature}`, false])),
    ...(url && {
      model_provider: OWN_PROVIDER,
      ...Object.fromEntries(
        Object.entries(gateway).map(([name, to]) => [`model_providers.${OWN_PROVIDER}.${name}`, to]),
      ),
    }),
  };
  const written = Object.entries(set).map(([name, value]) => [name, JSON.stringify(value)]);
  const values = Object.fromEntries([...carried, ...written].filter(([, value]) => value !== undefined));
  const lines = Object.entries(values).map(([name, value]) => `${name} = ${value}`);
  return `${lines.join('\n')}\n${keepsProvider ? own.provider : ''}`;
}

function writableFolders({ workspace, out, home }: Places): string[] {
  const caches = toolchains().map((path) => realpathSync(inRealHome(path)));
  return [dirname(out), home, join(workspace, '.git'), ...caches].filter((path) =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory(),
  );
}
