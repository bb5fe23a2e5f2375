import { homedir, userInfo } from 'node:os';
import { delimiter, isAbsolute } from 'node:path';
import { inRealHome, RELOCATIONS } from '../../agents/home/real-home.ts';
import {
  CREDENTIAL_NAMES,
  CREDENTIAL_VARIABLES,
  CREDENTIALS,
  KEYCHAINS,
  MOVED_APART,
  ROOTS_CREDENTIALS,
} from '../../system/sandbox/credentials.ts';
import { isWithin, namesIn, realPath } from '../../system/sandbox/paths.ts';
import type { LineConfig } from '../line/config.ts';
import { loginFiles } from './toolchains.ts';

const USUAL = CREDENTIALS.map((path) => [path.split('/', 1)[0] as string, path] as const);

/** The user's credentials that exist, by their real paths: in the usual places, and wherever variables move them. */
export function credentialsOf({ agents }: LineConfig, isAgent: boolean): string[] {
  const logins = Object.values(agents).flatMap((agent) => ('login' in agent && agent.login) || []);
  const more = [...logins, ...(isAgent ? [] : [KEYCHAINS])];
  const home = homedir();
  const movedFolders = Object.entries(RELOCATIONS).flatMap(([name, folder]) => (process.env[name] ? folder : []));
  const mayBeMoved = (path: string) =>
    MOVED_APART.includes(path) || movedFolders.some((folder) => isWithin(path, folder));
  const paths = new Set([
    ...[...new Set([home, ...accountsHome()])].flatMap(credentialsIn),
    ...more.map((path) => `${home}/${path}`),
    ...[...CREDENTIALS.filter(mayBeMoved), ...more].map(inRealHome),
    ...CREDENTIAL_VARIABLES.flatMap((name) => process.env[name]?.split(delimiter) ?? []),
    ...loginFiles().map(({ real }) => real),
    ...(process.getuid?.() === 0 ? ROOTS_CREDENTIALS : []),
  ]);
  // HISTFILE=/dev/null and GNUPGHOME=~ name no secret.
  const isTooWide = (path: string) => isWithin(path, '/dev') || isWithin(home, path);
  return [...paths].flatMap((path) => (isAbsolute(path) && realPath(path)) || []).filter((path) => !isTooWide(path));
}

/** One listing rules out most of the list, and this runs before every command. */
function credentialsIn(home: string): string[] {
  const names = new Set(namesIn(home));
  const usual = USUAL.filter(([name]) => names.has(name)).map(([, path]) => path);
  return [...usual, ...[...names].filter((name) => CREDENTIAL_NAMES.test(name))].map((path) => `${home}/${path}`);
}

let known: string[] | undefined;

/** HOME can name another folder than the account's own, and in a container there may be no account. */
function accountsHome(): string[] {
  try {
    known ??= [userInfo().homedir];
  } catch {
    known = [];
  }
  return known;
}
