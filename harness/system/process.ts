import { randomUUID } from 'node:crypto';
import { closeSync, constants, openSync } from 'node:fs';
import type { Duplex } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { execa, type Options } from 'execa';
import { readTail } from './files.ts';
import { mask, maskLog } from './mask.ts';
import { killGroup, noteGroup, noteTreeEnded } from './process-group.ts';
import { MARK_VARIABLE, ProcessTree } from './process-tree.ts';

import type { Confinement } from './sandbox/confinement.ts';

const GRACE_MS = 2000;
const TAIL_BYTES = 16_000;
// In append mode, the caller can add lines of its own to the log.
const FRESH_LOG = constants.O_WRONLY | constants.O_CREAT | constants.O_TRUNC | constants.O_APPEND;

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
  /** Also ends descendants that have left the process group. */
  wholeTree?: boolean;
  confinement?: Confinement;
}

export interface Ending {
  exitCode?: number;
  /** "exited 2", "was ended by SIGKILL" or "could not start (ENOENT)". */
  how: string;
  /** The end of its output. */
  output: string;
}

export async function runProcess(request: ProcessRequest) {
  const { command, cwd, env, input, log, serve, signal, groups } = request;
  signal.throwIfAborted();
  const stdin = input ? openSync(input, 'r') : 'ignore';
  const output = openSync(log, FRESH_LOG);
  const tree = request.wholeTree ? new ProcessTree(randomUUID()) : undefined;
  const stdio = [stdin, output, output, ...(serve ? ['pipe'] : [])] as Options['stdio'];
  const [program, ...args] = command;
  const child = execa(program, args, {
    cwd,
    env: tree ? { ...env, [MARK_VARIABLE]: tree.mark } : env,
    stdio,
    extendEnv: false,
    detached: true,
    reject: false,
    buffer: false,
  });
  closeSync(output);
  if (stdin !== 'ignore') closeSync(stdin);

  if (child.pid) {
    supervise(child, child.pid, { signal, groups }, tree);
    const channel = child.stdio[3] as Duplex | undefined;
    if (channel && serve) {
      serve(channel);
      child.once('exit', () => channel.destroy());
    }
  }
  const result = await child;
  maskLog(log);
  signal.throwIfAborted();
  const exitCode = child.exitCode ?? undefined;
  const ending: Ending = {
    exitCode: child.pid ? exitCode : undefined,
    how: describeEnding(child.pid ? { exitCode, signal: result.signal } : { code: result.code }),
    output: outputIn(log),
  };
  return ending;
}

/** The end of a log, as plain text. */
export const outputIn = (log: string): string => mask(stripVTControlCharacters(readTail(log, TAIL_BYTES))).trim();

function supervise(child: NodeJS.EventEmitter, pid: number, { signal, groups }: Supervision, tree?: ProcessTree): void {
  if (groups) noteGroup(groups, pid, tree?.mark);
  let force: NodeJS.Timeout | undefined;
  const stop = () => {
    if (!tree?.signal('SIGTERM')) killGroup(pid, 'SIGTERM');
    force = setTimeout(() => killGroup(pid, 'SIGKILL'), GRACE_MS);
  };
  signal.addEventListener('abort', stop, { once: true });
  child.once('exit', () => {
    signal.removeEventListener('abort', stop);
    clearTimeout(force);
    tree?.end();
    if (tree && groups) noteTreeEnded(groups, tree.mark);
    killGroup(pid, 'SIGKILL');
  });
}

function describeEnding({ exitCode, signal, code }: { exitCode?: number; signal?: string; code?: string }): string {
  if (signal) return `was ended by ${signal}`;
  return exitCode === undefined ? `could not start (${code})` : `exited ${exitCode}`;
}
