import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { startOf } from './process-identity.ts';

/** Every descendant inherits this variable, even one that has left its group and lost its parent. */
export const MARK_VARIABLE = 'DF_PROCESS_TREE';

const MOST_SWEEPS = 5;

interface Listed {
  pid: number;
  parent: number;
  isMarked: boolean;
}

/** The processes that carry a mark, and their descendants, whatever groups and sessions they have started. */
export class ProcessTree {
  /** Each member's start. One that dropped the mark can be told only while its parent lives, so it is remembered. */
  readonly #members = new Map<number, string | undefined>();

  constructor(readonly mark: string) {}

  /** Returns whether there was anything to signal. */
  signal(signal: NodeJS.Signals): boolean {
    const listed = (process.platform === 'linux' ? listFromProc : listFromPs)(`${MARK_VARIABLE}=${this.mark}`);
    const isKnown = (pid: number) => this.#members.has(pid) && this.#members.get(pid) === startOf(pid);
    const found = withDescendants(listed, ({ pid, isMarked }) => isMarked || isKnown(pid));
    for (const pid of found) {
      this.#members.set(pid, startOf(pid));
      kill(pid, signal);
    }
    return found.size > 0;
  }

  /** A member can fork between being listed and being killed. */
  end(): void {
    for (let sweep = 0; sweep < MOST_SWEEPS && this.signal('SIGKILL'); sweep++);
  }
}

/** Signals what runs in the sandbox that `bwrap` made, and returns whether its command had started. */
export function signalDescendants(bwrap: number, signal: NodeJS.Signals): boolean {
  // The first is the sandbox's init, which adopts every orphan.
  const [, ...inside] = withDescendants(listFromProc(), ({ parent }) => parent === bwrap);
  for (const pid of inside) kill(pid, signal);
  return inside.length > 0;
}

function withDescendants(listed: Listed[], isRoot: (one: Listed) => boolean): Set<number> {
  const found = new Set(listed.filter(isRoot).map(({ pid }) => pid));
  for (const member of found) for (const { pid, parent } of listed) if (parent === member) found.add(pid);
  return found;
}

/** A negative `pid` names a group. */
export function kill(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has already ended.
  }
}

function listFromProc(marking?: string): Listed[] {
  const read = (pid: number, file: string) => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, 'latin1');
    } catch {
      return '';
    }
  };
  return readdirSync('/proc')
    .map(Number)
    .filter(Boolean)
    .flatMap((pid) => {
      const stat = read(pid, 'stat');
      const [state, parent, group] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
      // Group 0 holds the kernel's threads, and they are most of the list.
      if (!parent || state === 'Z' || group === '0') return [];
      return { pid, parent: Number(parent), isMarked: !!marking && read(pid, 'environ').includes(marking) };
    });
}

function listFromPs(marking: string): Listed[] {
  const { stdout } = spawnSync('/bin/ps', ['-xwwE', '-o', 'pid=,ppid=,command='], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  return [...(stdout ?? '').matchAll(/^ *(\d+) +(\d+) (.*)/gm)].map(([row, pid, parent]) => ({
    pid: Number(pid),
    parent: Number(parent),
    isMarked: row.includes(marking),
  }));
}
