import type { IOType } from 'node:child_process';
import { openSync, readdirSync, readFileSync } from 'node:fs';

const CLOSE_ON_EXEC = 0o2000000;

let covers: (number | IOType)[] | undefined;

/**
 * `stdio`, with /dev/null over each descriptor that the engine was started with. One that the operator's shell left open
 * could lead to a hidden folder or socket, and neither Node nor bwrap closes it.
 */
export function coveringInherited(stdio: (number | IOType)[]): (number | IOType)[] {
  if (!covers) {
    const inherited = readdirSync('/proc/self/fd').map(Number).filter(isInherited);
    const nothing = openSync('/dev/null', 'r');
    const length = Math.max(0, ...inherited) + 1;
    covers = Array.from({ length }, (_, descriptor) => (inherited.includes(descriptor) ? nothing : 'ignore'));
  }
  return [...stdio, ...covers.slice(stdio.length)];
}

function isInherited(descriptor: number): boolean {
  try {
    const flags = /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/self/fdinfo/${descriptor}`, 'latin1'))?.[1] ?? '0';
    return (Number.parseInt(flags, 8) & CLOSE_ON_EXEC) === 0;
  } catch {
    // It was the listing's own.
    return false;
  }
}
