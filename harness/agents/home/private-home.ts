import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeFolder } from '../../system/files.ts';
import { keepSecret } from '../../system/mask.ts';
import { isWithin } from '../../system/sandbox/paths.ts';
import { shellWord } from '../../system/text.ts';
import type { ProcessAgent } from '../agent.ts';
import type { AgentCall } from '../call.ts';
import type { ModelServerAgent } from '../model-server/settings.ts';
import { furnishingsFor } from '../presets/furnishings.ts';
import { LOOKS_LIKE_A_KEY } from '../presets/preset.ts';
import { widened } from '../process/widened.ts';
import { withFreshKey } from './key-command.ts';
import { recordHome } from './left-homes.ts';
import { copyLogin, type LoginCopy } from './login-copy.ts';
import { keepingLogins } from './login-keeper.ts';
import { tokensIn } from './login-tokens.ts';
import { RELOCATIONS } from './real-home.ts';
import { linkInto, toolchains } from './toolchains.ts';

export type Housed = Pick<
  AgentCall,
  'scratch' | 'shared' | 'workspace' | 'out' | 'inputs' | 'env' | 'notice' | 'groups' | 'confinement'
>;

const LEADS_BACK = new RegExp(
  `^(${Object.keys(RELOCATIONS).join('|')}|GEMINI_CLI_HOME|OPENCODE_CONFIG(_DIR)?|XDG_(CONFIG|DATA)_DIRS|ZDOTDIR)$`,
);

// The engine makes the commit that lands, so this name never reaches the project's history.
const GIT_IDENTITY = '[user]\n\tname = Dark Factory agent\n\temail = agent@dark-factory.invalid\n';

// macOS finds the login keychain through the home. Each item in it still answers only to the program that made it.
const KEYCHAIN = ['Library/Keychains', 'Library/Preferences/com.apple.security.plist'];

/** Does `work` with a new home that holds the agent's login and links to the user's toolchains, and nothing else of theirs. */
export function inPrivateHome<Call extends Housed, Result>(
  agent: ProcessAgent | ModelServerAgent,
  call: Call,
  work: (call: Call, logins: LoginCopy[]) => Promise<Result>,
): Promise<Result> {
  const home = join(call.scratch, 'home');
  mkdirSync(home, { mode: 0o700 });
  const place = (path: string) => {
    makeFolder(dirname(join(home, path)));
    return join(home, path);
  };
  const isConfined = Boolean(call.confinement);
  const isProcess = agent.use !== 'openai-compatible';
  const furnishings = isProcess ? furnishingsFor(agent, { ...call, home, isConfined }) : undefined;
  const { env = {}, files = {}, logins = [], readable = [], keyCommand } = furnishings ?? {};

  // A login shell resets PATH, and counts on the user's profile to mend it.
  const profile = call.env.PATH && `export PATH=${shellWord(call.env.PATH)}\n`;
  const written = { '.gitconfig': GIT_IDENTITY, '.profile': profile, '.zprofile': profile, ...files };
  for (const [path, text] of Object.entries(written)) if (text) writeFileSync(place(path), text, { mode: 0o600 });
  const linked = [...toolchains(isConfined), ...(isProcess && process.platform === 'darwin' ? KEYCHAIN : [])];
  const copied = [...new Set(logins)].filter((path) => !linked.some((link) => isWithin(path, link)));
  const agreed = join(call.scratch, 'agreed-logins');
  const copies = copied.flatMap((path) => copyLogin(path, home, agreed));
  linkInto(home, linked);

  // In a sandbox, this one names the checkout's private caches.
  const leadsBack = (name: string) => LEADS_BACK.test(name) && !(isConfined && name === 'XDG_CACHE_HOME');
  const inherited = Object.entries(call.env).filter(([name]) => !leadsBack(name));
  const housed = {
    ...call,
    env: { ...Object.fromEntries(inherited), ...env, HOME: home },
    confinement: widened(call.confinement, { readable, writable: [home] }),
  };
  keepSecret([...keysOf(agent, housed.env), ...Object.values(files).flatMap((text = '') => tokensIn(text))]);
  // A CLI's settings may hold a key too.
  const holdsSecrets = copies.length > 0 || Object.keys(files).length > 0;
  const record = { folders: [home, agreed], logins: copies.map(({ paths }) => paths), groups: call.groups };
  const clearAway = holdsSecrets ? recordHome(call.shared, record) : undefined;
  const start = () => work(housed, copies);
  const withKey = keyCommand ? () => withFreshKey(keyCommand, call.notice, start) : start;
  return keepingLogins(copies, call, withKey).finally(clearAway);
}

function keysOf(agent: ProcessAgent | ModelServerAgent, env: Record<string, string>): string[] {
  const keys = Object.entries(env).flatMap(([name, value]) => (LOOKS_LIKE_A_KEY.test(name) ? value : []));
  return 'key_env' in agent ? [...keys, process.env[agent.key_env ?? ''] ?? ''] : keys;
}
