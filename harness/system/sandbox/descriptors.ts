import { readdirSync, readFileSync } from 'node:fs';
import { findOnPath } from '../path.ts';

const CLOSE_ON_EXEC = 0o2000000;

let prefix: string[] | undefined;

/**
 * Words to put before a command so that it gets none of the descriptors that the engine was started with. One that the
 * operator's shell left open could lead to a hidden folder or socket, and neither Node nor bwrap closes it.
 */
export function closingInherited(): string[] {
  if (prefix) return prefix;
  const closings = readdirSync('/proc/self/fd')
    .filter((descriptor) => Number(descriptor) > 4 && isInherited(descriptor))
    .map((descriptor) => `${descriptor}<&-`);
  const bash = closings.length > 0 && findOnPath('bash');
  prefix = bash ? [bash, '--norc', '-p', '-c', `exec "$@" ${closings.join(' ')}`, 'bash'] : [];
  return prefix;
}

function isInherited(descriptor: string): boolean {
  try {
    const flags = /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/self/fdinfo/${descriptor}`, 'latin1'))?.[1] ?? '0';
    return (Number.parseInt(flags, 8) & CLOSE_ON_EXEC) === 0;
  } catch {
    // It was the listing's own.
    return false;
  }
}
