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
import { IS_ROOT } from '../../system/sandbox/root.ts';
import type { Site } from '../line/site.ts';
import { perConfig } from './per-config.ts';
import { loginFiles } from './toolchains.ts';

const USUAL = CREDENTIALS.map((path) => [path.split('/', 1)[0] as string, path] as const);

/** The user's credentials that exist, by their real paths: in the usual places, and wherever variables move them. */
export function credentialsOf(site: Pick<Site, 'config'>, isAgent: boolean): string[] {
  const { home, homes, elsewhere } = placesToLook(site);
  const paths = new Set([...homes.flatMap(credentialsIn), ...elsewhere, ...(isAgent ? [] : [`${home}/${KEYCHAINS}`])]);
  // HISTFILE=/dev/null and GNUPGHOME=~ name no secret.
  const isTooWide = (path: string) => isWithin(path, '/dev') || isWithin(home, path);
  return [...paths].flatMap((path) => realPath(path) ?? []).filter((path) => !isTooWide(path));
}

const placesToLook = perConfig(({ config }: Pick<Site, 'config'>) => {
  const logins = Object.values(config.agents).flatMap((agent) => ('login' in agent && agent.login) || []);
  const home = homedir();
  const movedFolders = Object.entries(RELOCATIONS).flatMap(([name, folder]) => (process.env[name] ? folder : []));
  const mayBeMoved = (path: string) =>
    MOVED_APART.includes(path) || movedFolders.some((folder) => isWithin(path, folder));
  const elsewhere = [
    ...logins.map((path) => `${home}/${path}`),
    ...[...CREDENTIALS.filter(mayBeMoved), ...logins].map(inRealHome),
    ...CREDENTIAL_VARIABLES.flatMap((name) => process.env[name]?.split(delimiter) ?? []),
    ...loginFiles().map(({ real }) => real),
    ...(IS_ROOT ? ROOTS_CREDENTIALS : []),
  ];
  return {
    home,
    homes: [...new Set([home, ...accountsHome()])].filter(isAbsolute),
    elsewhere: elsewhere.filter(isAbsolute),
  };
});

/** One listing rules out most of the list, and this runs before every command. */
function credentialsIn(home: string): string[] {
  const names = new Set(namesIn(home));
  const usual = USUAL.filter(([name]) => names.has(name)).map(([, path]) => path);
  return [...usual, ...[...names].filter((name) => CREDENTIAL_NAMES.test(name))].map((path) => `${home}/${path}`);
}

/** HOME can name another folder than the account's own, and in a container there may be no account. */
function accountsHome(): string[] {
  try {
    return [userInfo().homedir];
  } catch {
    return [];
  }
}
