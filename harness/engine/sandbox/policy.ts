import { existsSync } from 'node:fs';
import { inRealHome } from '../../agents/home/real-home.ts';
import { variablesNamed } from '../../system/environment.ts';
import { makeFolder } from '../../system/files.ts';
import type { Confinement } from '../../system/sandbox/confinement.ts';
import { PROGRAMS_AMONG_CREDENTIALS } from '../../system/sandbox/credentials.ts';
import { isWithin, realPath } from '../../system/sandbox/paths.ts';
import { socketFolders, straySockets } from '../../system/sandbox/sockets.ts';
import type { Site } from '../line/site.ts';
import { openCaches } from './caches.ts';
import { credentialsOf } from './credentials.ts';
import { homeByEntries } from './home-entries.ts';
import { openingsOf, stateRoots } from './openings.ts';
import { perConfig } from './per-config.ts';
import { correspondence, envFiles, lineFiles, objectFolders } from './project.ts';
import { registrySettings } from './registry-settings.ts';
import { surroundings } from './surroundings.ts';

/** What one process needs besides what the line gives to all. */
export interface Needs {
  kind: 'agent' | 'setup' | 'command';
  /** The home of the checkout that it works in, which also keeps its caches. */
  home: string;
  readable: string[];
  writable: string[];
  /** Its command lines. A script that they name by full path stays readable. */
  lines: string[];
}

export interface Cell {
  /** Undefined under `sandbox: none`. */
  confinement?: Confinement;
  /** Points toolchains at private caches and temporary folders. */
  env: Record<string, string>;
}

export type Place = Pick<Site, 'line' | 'config' | 'repository'>;

/** The confinement of one process, or of several that run in turn. A checkout serves one at a time. */
export function cellFor(site: Place, needs: Needs): Cell {
  const { line, config, repository } = site;
  if (config.sandbox === 'none') return { env: {} };
  const usual = usualPlaces(site);
  const opened = openingsOf(line, config.sandbox);
  for (const path of opened.writable) if (!existsSync(path)) makeFolder(path);
  const sockets = existing(opened.sockets);
  const lent = needs.kind === 'setup' ? opened : { logins: [], loginVariables: [] };
  const [logins, named] = [existing(lent.logins), existing([...opened.readable, ...opened.writable])];
  const isOpen = (path: string) => named.includes(path) || logins.some((login) => isWithin(path, login));

  const registries = registrySettings(site, isOpen);
  const caches = openCaches(site, needs, registries.links);
  const loginsKept = existing(opened.logins).filter((path) => !registries.files.includes(path));
  const secrets = [
    ...usual.state,
    ...[...credentialsOf(site, needs.kind === 'agent'), ...loginsKept].filter((path) => !isOpen(path)),
    ...Object.keys(registries.standIns),
    ...existing([repository.gitDir, ...envFiles(repository), ...correspondence(line)]),
    ...existing(straySockets(named)).filter((path) => !sockets.some((socket) => isWithin(path, socket))),
  ];
  const byEntry = needs.kind === 'command' ? undefined : homeByEntries(existing(opened.writable));
  const closed = existing([line.folder, ...usual.sockets, ...(byEntry ? [byEntry.home] : [])]);
  // A task's check is an agent's text, so merely naming a secret must not open it.
  const isHarmless = (path: string) =>
    existing([path]).some((real) => !closed.includes(real) && !secrets.some((secret) => isWithin(real, secret)));
  const confinement: Confinement = {
    hidden: [...secrets, ...closed],
    readable: [
      ...[...new Set([...lineFiles(line), ...(byEntry?.entries ?? []), ...surroundings(site, needs)])].filter(
        isHarmless,
      ),
      ...objectFolders(site, needs.home),
      ...usual.programs,
      ...registries.readable,
      ...opened.readable,
      ...lent.logins,
      ...needs.readable,
    ],
    writable: [caches.folder, ...opened.writable, ...needs.writable],
    sockets: opened.sockets,
    // An agent must reach its model, and `setup` its registries.
    network: config.sandbox.network || needs.kind !== 'command',
    standIns: registries.standIns,
    overlays: caches.overlays,
  };
  const env = {
    ...variablesNamed(lent.loginVariables),
    ...registries.env,
    // Some tools take a .netrc that they cannot read for an error.
    ...(existing([usual.netrc]).some((path) => !isOpen(path)) && { NETRC: '/dev/null' }),
    ...withOperatorsOptions(caches.env, variablesNamed(config.env)),
  };
  return { confinement, env };
}

const usualPlaces = perConfig(({ line }: Place) => ({
  state: stateRoots(line),
  sockets: socketFolders(),
  programs: PROGRAMS_AMONG_CREDENTIALS.map(inRealHome),
  netrc: inRealHome('.netrc'),
}));

/** A variable such as MAVEN_OPTS holds a list, which is added to and not replaced. */
const withOperatorsOptions = (env: Cell['env'], passedOn: Cell['env']): Cell['env'] =>
  Object.fromEntries(
    Object.entries(env).map(([name, value]) => [
      name,
      /_OPT(ION)?S$/.test(name) && passedOn[name] ? `${passedOn[name]} ${value}` : value,
    ]),
  );

const existing = (paths: string[]) => paths.flatMap((path) => realPath(path) ?? []);
