import { type IOType, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { closeSync, openSync } from 'node:fs';
import type { Duplex, Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { codeOf } from './errors.ts';
import { readTail } from './files.ts';
import { finishLog, isOverlong, OVERLONG, openLog } from './log-file.ts';
import { mask } from './mask.ts';
import { killGroup, noteGroup, noteTree, noteTreeEnded } from './process-group.ts';
import { MARK_VARIABLE, ProcessTree, signalDescendants } from './process-tree.ts';
import { type Confinement, MECHANISM } from './sandbox/confinement.ts';
import { coveringInherited } from './sandbox/descriptors.ts';
import { confine, type Fate, fateWithin, followSandbox, SandboxError, STATUS_FD } from './sandbox/launch.ts';

const GRACE_MS = 2000;
const BUSY_TRIES = 45;
const TAIL_BYTES = 16_000;
const LOG_CHECK_MS = 250;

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
  /** A failure of the sandbox itself is thrown, and is never an `Ending`. */
  confinement?: Confinement;
}

export interface Ending {
  exitCode?: number;
  /** "exited 2", "was ended by SIGKILL" or "could not start (ENOENT)". */
  how: string;
  /** The end of its output. */
  output: string;
  /** Whether it was stopped from here, and did not end by itself. */
  stopped?: boolean;
}

/** When the sandbox does not start, the command has not run, so it is safe to try again. */
export async function runProcess(request: ProcessRequest): Promise<Ending> {
  for (let tries = 1; ; tries++) {
    try {
      return await runOnce(request);
    } catch (error) {
      if (!(error instanceof SandboxError) || request.serve) throw error;
      // Some kernels refuse an overlay while the last command's is being taken down. And a path to mask can vanish.
      if (tries > (/overlay.*busy/i.test(error.words) ? BUSY_TRIES : 1)) throw error;
      await sleep(tries * tries);
    }
  }
}

async function runOnce(request: ProcessRequest): Promise<Ending> {
  const { log, serve, signal, groups, confinement } = request;
  signal.throwIfAborted();
  const hasNamespace = confinement !== undefined && MECHANISM === 'bubblewrap';
  // A command of the tool loop stays in the tree of the agent that runs it.
  const inherited = request.wholeTree || confinement ? undefined : request.env[MARK_VARIABLE];
  const mark = randomUUID();
  const tree = !hasNamespace && (request.wholeTree || confinement) ? new ProcessTree(mark) : undefined;
  if (groups) noteTree(groups, mark);
  const { child, ended } = start(request, hasNamespace, inherited ?? mark);

  let following: Promise<number | undefined> | undefined;
  if (child?.pid) {
    supervise(child, child.pid, { signal, groups, log }, tree, hasNamespace);
    if (hasNamespace) following = followSandbox(child.stdio[STATUS_FD] as Readable);
    const channel = child.stdio[3] as Duplex | undefined;
    if (channel && serve) {
      // The process may close its end at any time.
      channel.on('error', () => undefined);
      serve(channel);
      child.once('exit', () => channel.destroy());
    }
  }
  if (groups) void ended.then(() => noteTreeEnded(groups, mark));
  const exitCode = await following;
  // bwrap takes a while longer to exit, and has no more to say.
  const outer = exitCode === undefined ? await ended : { exitCode };
  // A time limit that runs out while a long log is masked is no fault of a process that had ended.
  const wasAborted = signal.aborted;
  const wasCut = await finishLog(log);
  if (wasAborted) signal.throwIfAborted();
  const output = outputIn(log);
  if (wasCut) return { how: `was stopped, as ${OVERLONG}`, output, stopped: true };
  const fate = confinement ? fateWithin(outer, output, following && exitCode !== undefined) : outer;
  return { exitCode: fate.exitCode, how: describeEnding(fate), output };
}

function start(request: ProcessRequest, hasNamespace: boolean, mark: string) {
  const { command, cwd, input, log, serve, confinement } = request;
  const [program, ...args] = confinement ? confine(command, cwd, confinement) : command;
  const env = { ...request.env, [MARK_VARIABLE]: mark };
  const stdin = input ? openSync(input, 'r') : 'ignore';
  const output = openLog(log);
  const own: (number | IOType)[] = [stdin, output, output, serve ? 'pipe' : 'ignore'];
  try {
    const stdio = hasNamespace ? coveringInherited([...own, 'pipe']) : own;
    const child = spawn(program, args, { cwd, env, stdio, detached: true });
    const ended = new Promise<Fate>((resolve) => {
      child.once('error', (error) => resolve({ code: codeOf(error) }));
      child.once('exit', (exitCode, signal) =>
        resolve({ exitCode: exitCode ?? undefined, signal: signal ?? undefined }),
      );
    });
    return { child, ended };
  } catch (error) {
    // Some failures, such as too long a command, come at once.
    return { ended: Promise.resolve<Fate>({ code: codeOf(error) }) };
  } finally {
    closeSync(output);
    if (stdin !== 'ignore') closeSync(stdin);
  }
}

/** The end of a log, as plain text. */
export const outputIn = (log: string): string => mask(stripVTControlCharacters(readTail(log, TAIL_BYTES))).trim();

function supervise(
  child: NodeJS.EventEmitter,
  pid: number,
  { signal, groups, log }: Supervision & { log: string },
  tree: ProcessTree | undefined,
  hasNamespace: boolean,
): void {
  if (groups) noteGroup(groups, pid);
  let force: NodeJS.Timeout | undefined;
  const stop = () => {
    if (force) return;
    // Signalling bwrap itself would end everything in it at once, with no grace.
    const wasTold = hasNamespace ? signalDescendants(pid, 'SIGTERM') : tree?.signal('SIGTERM');
    if (!wasTold) killGroup(pid, 'SIGTERM');
    force = setTimeout(() => killGroup(pid, 'SIGKILL'), GRACE_MS);
  };
  signal.addEventListener('abort', stop, { once: true });
  const logCheck = setInterval(() => isOverlong(log) && stop(), LOG_CHECK_MS);
  child.once('exit', () => {
    clearInterval(logCheck);
    signal.removeEventListener('abort', stop);
    clearTimeout(force);
    tree?.end();
    killGroup(pid, 'SIGKILL');
  });
}

function describeEnding({ exitCode, signal, code }: Fate): string {
  if (signal) return `was ended by ${signal}`;
  return exitCode === undefined ? `could not start (${code})` : `exited ${exitCode}`;
}
