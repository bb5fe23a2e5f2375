import { homedir, userInfo } from 'node:os';
import { delimiter, isAbsolute } from 'node:path';
import { inRealHome } from '../../agents/home/real-home.ts';
import { CREDENTIAL_VARIABLES, CREDENTIALS, KEYCHAINS, ROOTS_CREDENTIALS } from '../../system/sandbox/credentials.ts';
import { isWithin, realPath } from '../../system/sandbox/paths.ts';
import type { LineConfig } from '../line/config.ts';
import { loginFiles } from './toolchains.ts';

/** The user's credentials that exist, by their real paths: in the usual places, and wherever variables move them. */
export function credentialsOf({ agents }: LineConfig, isAgent: boolean): string[] {
  const logins = Object.values(agents).flatMap((agent) => ('login' in agent && agent.login) || []);
  const usual = [...CREDENTIALS, ...logins, ...(isAgent ? [] : [KEYCHAINS])];
  const paths = new Set([
    ...homes().flatMap((home) => usual.map((path) => `${home}/${path}`)),
    ...usual.map(inRealHome),
    ...CREDENTIAL_VARIABLES.flatMap((name) => process.env[name]?.split(delimiter) ?? []),
    ...loginFiles().map(({ real }) => real),
    ...(process.getuid?.() === 0 ? ROOTS_CREDENTIALS : []),
  ]);
  // HISTFILE=/dev/null and GNUPGHOME=~ name no secret.
  const isTooWide = (path: string) => isWithin(path, '/dev') || isWithin(homedir(), path);
  return [...paths].flatMap((path) => (isAbsolute(path) && realPath(path)) || []).filter((path) => !isTooWide(path));
}

let known: string[] | undefined;

/** HOME can name another folder than the account's own. */
function homes(): string[] {
  try {
    known ??= [userInfo().homedir];
  } catch {
    known = [];
  }
  return [...new Set([homedir(), ...known])];
}
