import { homedir } from 'node:os';
import { delimiter, isAbsolute } from 'node:path';
import { allowedEnvironment } from '../../system/environment.ts';
import { installed } from '../../system/installation.ts';
import { isWithin } from '../../system/sandbox/paths.ts';
import { NEEDED_FROM_RUN, socketFolders } from '../../system/sandbox/sockets.ts';
import { pathsNamedIn, temporaryEntryOf } from './named-paths.ts';
import { perConfig } from './per-config.ts';
import type { Needs, Place } from './policy.ts';
import { commandsOf } from './project.ts';

/** What the process will look for, and would miss under /tmp or /run. */
export function surroundings(site: Place, { kind, lines }: Needs): string[] {
  const agents = kind === 'agent' ? Object.values(site.config.agents) : [];
  const passedOn = agents.length > 0 ? pathsInVariables(agents.flatMap(({ env }) => env)) : [];
  return [...ofLine(site), ...[...passedOn, ...lines.flatMap(pathsNamedIn)].flatMap(temporaryEntryOf)];
}

const ofLine = perConfig(({ line, config, repository }: Place) => {
  const programs = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  const inRun = programs.filter((path) => socketFolders().some((folder) => isWithin(path, folder)));
  const places = [repository.root, line.folder, homedir(), installed(), process.execPath];
  const named = [...pathsInVariables(config.env), ...commandsOf(config).flatMap(pathsNamedIn)];
  const entries = [...places, ...programs, ...named].flatMap(temporaryEntryOf);
  return [...new Set([...NEEDED_FROM_RUN, installed(), ...inRun, ...entries])];
});

function pathsInVariables(passedOn: string[]): string[] {
  const { PATH: _, TMPDIR: __, ...variables } = allowedEnvironment(passedOn);
  const values = Object.values(variables);
  return [...values.filter(isAbsolute), ...values.flatMap(pathsNamedIn)];
}
