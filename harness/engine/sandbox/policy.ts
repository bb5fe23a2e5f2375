import { homedir } from 'node:os';
import { delimiter, isAbsolute } from 'node:path';
import { inRealHome } from '../../agents/home/real-home.ts';
import { allowedEnvironment } from '../../system/environment.ts';
import { installed } from '../../system/installation.ts';
import type { Confinement } from '../../system/sandbox/confinement.ts';
import { PROGRAMS_AMONG_CREDENTIALS } from '../../system/sandbox/credentials.ts';
import { isWithin, realPath } from '../../system/sandbox/paths.ts';
import { NEEDED_FROM_RUN, socketFolders, straySockets } from '../../system/sandbox/sockets.ts';
import type { Site } from '../line/site.ts';
import { credentialsOf } from './credentials.ts';
import { pathsNamedIn, temporaryEntryOf } from './named-paths.ts';
import { openingsOf, stateRoots } from './openings.ts';
import { correspondence, envFiles, lineFiles, objectFolders } from './project.ts';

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

type Place = Pick<Site, 'line' | 'config' | 'repository'>;

export function cellFor(site: Place, needs: Needs): Cell {
  const { line, config, repository } = site;
  if (config.sandbox === 'none') return { env: {} };
  const opened = openingsOf(line, config.sandbox);
  const logins = needs.kind === 'setup' ? opened.logins : [];
  const secrets = [
    ...stateRoots(line),
    ...credentialsOf(config, needs.kind === 'agent'),
    ...[repository.gitDir, ...envFiles(repository), ...correspondence(line)].flatMap((path) => realPath(path) ?? []),
    ...straySockets().flatMap((path) => realPath(path) ?? []),
  ];
  const closed = [line.folder, ...socketFolders()];
  // A repro or a task's check is an agent's text, so merely naming a secret must not open it.
  const isHarmless = (path: string) => {
    const real = realPath(path);
    return real && !closed.includes(real) && !secrets.some((secret) => isWithin(real, secret));
  };
  const confinement: Confinement = {
    hidden: [...secrets, ...closed],
    readable: [...new Set([...lineFiles(line), ...NEEDED_FROM_RUN, ...surroundings(site, needs)]).values()].filter(
      isHarmless,
    ),
    writable: [...opened.writable, ...needs.writable],
    sockets: opened.sockets,
    // An agent must reach its model, and `setup` its registries.
    network: config.sandbox.network || needs.kind !== 'command',
  };
  confinement.readable.push(
    ...objectFolders(repository),
    ...PROGRAMS_AMONG_CREDENTIALS.map(inRealHome),
    ...opened.readable,
    ...logins,
    ...needs.readable,
  );
  return { confinement, env: { TMPDIR: '/tmp' } };
}

/** What the process will look for, and would miss where that is under /tmp or /run. */
function surroundings({ line, config, repository }: Place, needs: Needs): string[] {
  const passedOn = [
    ...config.env,
    ...(needs.kind === 'agent' ? Object.values(config.agents).flatMap(({ env }) => env) : []),
  ];
  const { PATH = '', TMPDIR: _, ...variables } = allowedEnvironment(passedOn);
  const programs = PATH.split(delimiter).filter(isAbsolute);
  const values = Object.values(variables);
  const named = [...values.filter(isAbsolute), ...[...values, ...needs.lines].flatMap(pathsNamedIn)];
  const places = [repository.root, repository.gitDir, line.folder, homedir(), installed(), process.execPath];
  return [...programs, ...[...new Set([...places, ...programs, ...named])].flatMap(temporaryEntryOf)];
}
