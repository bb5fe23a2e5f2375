import { readFileSync, statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { MECHANISM } from './confinement.ts';
import { isWithin } from './paths.ts';

const NAMING = ['SSH_AUTH_SOCK', 'DOCKER_HOST', 'CONTAINER_HOST', 'TMUX'];

// What programs need from /run: name servers, and on NixOS the programs themselves.
export const NEEDED_FROM_RUN = ['/etc/resolv.conf', '/run/current-system', '/run/opengl-driver'];

/** Where sockets are kept. A read-only mount does not stop a connection, so these are hidden. */
export function socketFolders(): string[] {
  if (MECHANISM !== 'bubblewrap') return [];
  return ['/run', '/var/run', process.env.XDG_RUNTIME_DIR ?? ''].filter((path) => /^\/(?!tmp\/?$)./.test(path));
}

/** The machine's sockets now, less those in /run and under no `shown` path. macOS needs no list: it refuses all. */
export function straySockets(shown: string[]): string[] {
  if (MECHANISM !== 'bubblewrap') return [];
  const named = NAMING.map((name) => process.env[name]?.replace(/^unix:\/\/|,.*/g, '') ?? '');
  const paths = new Set([...named.filter(isAbsolute), ...(boundSockets().match(/(?<= )\/.*/g) ?? [])]);
  const isCovered = (path: string) => isWithin(path, '/run') && !shown.some((folder) => isWithin(path, folder));
  return [...paths].filter((path) => !isCovered(path) && isSocket(path));
}

function boundSockets(): string {
  try {
    return readFileSync('/proc/net/unix', 'utf8');
  } catch {
    return '';
  }
}

export function isSocket(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isSocket() ?? false;
  } catch {
    return false;
  }
}
