import { closeSync, openSync } from 'node:fs';
import type { Duplex } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { execa, type Options } from 'execa';
import { readTail } from './files.ts';
import { killGroup, noteGroup } from './process-group.ts';

const GRACE_MS = 2000;
const TAIL_BYTES = 16_000;

export interface Supervision {
  /** Aborting ends the whole process group, and the call then throws the signal's reason. */
  signal: AbortSignal;
  /** A file that notes process groups, so that a later engine can end orphans. */
  groups?: string;
}

export interface ProcessRequest extends Supervision {
  command: [string, ...string[]];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** A file to read as stdin. */
  input?: string;
  /** Output goes straight to this file: it costs no memory, and no stray child can hold a pipe open. */
  log: string;
  /** Called with a two-way channel that the process has as descriptor 3. */
  serve?: (channel: Duplex) => void;
}

export interface Ending {
  exitCode?: number;
  /** "exited 2", "was ended by SIGKILL" or "could not start (ENOENT)". */
  how: string;
  /** The end of its output. */
  output: string;
}

export async function runProcess({ command, cwd, env, input, log, serve, signal, groups }: ProcessRequest) {
  signal.throwIfAborted();
  const stdin = input ? openSync(input, 'r') : 'ignore';
  const output = openSync(log, 'w');
  const stdio = [stdin, output, output, ...(serve ? ['pipe'] : [])] as Options['stdio'];
  const [program, ...args] = command;
  const child = execa(program, args, {
    cwd,
    env,
    stdio,
    extendEnv: false,
    detached: true,
    reject: false,
    buffer: false,
  });
  closeSync(output);
  if (stdin !== 'ignore') closeSync(stdin);

  if (child.pid) {
    supervise(child, child.pid, { signal, groups });
    const channel = child.stdio[3] as Duplex | undefined;
    if (channel && serve) {
      serve(channel);
      child.once('exit', () => channel.destroy());
    }
  }
  const result = await child;
  signal.throwIfAborted();
  const exitCode = child.exitCode ?? undefined;
  const ending: Ending = {
    exitCode: child.pid ? exitCode : undefined,
    how: describeEnding(child.pid ? { exitCode, signal: result.signal } : { code: result.code }),
    output: stripVTControlCharacters(readTail(log, TAIL_BYTES)).trim(),
  };
  return ending;
}

function supervise(child: NodeJS.EventEmitter, pid: number, { signal, groups }: Supervision): void {
  if (groups) noteGroup(groups, pid);
  let force: NodeJS.Timeout | undefined;
  const stop = () => {
    killGroup(pid, 'SIGTERM');
    force = setTimeout(() => killGroup(pid, 'SIGKILL'), GRACE_MS);
  };
  signal.addEventListener('abort', stop, { once: true });
  child.once('exit', () => {
    signal.removeEventListener('abort', stop);
    clearTimeout(force);
    killGroup(pid, 'SIGKILL');
  });
}

function describeEnding({ exitCode, signal, code }: { exitCode?: number; signal?: string; code?: string }): string {
  if (signal) return `was ended by ${signal}`;
  return exitCode === undefined ? `could not start (${code})` : `exited ${exitCode}`;
}
