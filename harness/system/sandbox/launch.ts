import { readFileSync } from 'node:fs';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { ExpectedError } from '../errors.ts';
import { findOnPath } from '../path.ts';
import { kill } from '../process-tree.ts';
import { bubblewrapOptions } from './bubblewrap.ts';
import { type Confinement, MECHANISM } from './confinement.ts';
import { seatbeltOptions } from './seatbelt.ts';

type Command = [string, ...string[]];

/** How a process ended: with an exit code, by a signal, or with the code of the error that kept it from starting. */
export interface Fate {
  exitCode?: number;
  signal?: string;
  code?: string;
}

/** The sandbox itself failed, so nothing is known about the command. */
export class SandboxError extends ExpectedError {
  constructor(readonly words: string) {
    super(`The sandbox (${MECHANISM}) could not start: ${words}\n\`dark-factory doctor\` tests it, and names the fix.`);
  }
}

/** Where bwrap reports on the command, which never has this descriptor itself. */
export const STATUS_FD = 4;

let program: string | undefined;

/** Found on the engine's PATH, and only once: a command's own PATH has no say. */
export function sandboxProgram(): string | undefined {
  program ??= MECHANISM === 'bubblewrap' ? findOnPath('bwrap') : '/usr/bin/sandbox-exec';
  return program;
}

export function confine(command: Command, cwd: string, confinement: Confinement): Command {
  const sandbox = sandboxProgram();
  if (!sandbox) throw new SandboxError('bwrap is not on PATH.');
  if (MECHANISM === 'sandbox-exec') return [sandbox, ...seatbeltOptions(confinement), '--', ...command];
  const options = [...bubblewrapOptions(confinement), '--chdir', cwd, '--json-status-fd', String(STATUS_FD)];
  return [sandbox, ...options, '--', ...command];
}

/** Waits until nothing runs inside. Returns the command's exit code, or nothing if bwrap ended without one. */
export async function followSandbox(status: Readable): Promise<number | undefined> {
  let text = '';
  const reported = (name: string) => new RegExp(`"${name}": *(\\d+)\\D`).exec(text)?.[1];
  await new Promise((resolve) => {
    status.once('close', resolve).on('data', (chunk) => {
      text += chunk;
      if (reported('exit-code')) resolve(undefined);
    });
  });
  const init = Number(reported('child-pid'));
  // The kernel ends them a moment after bwrap, and by then the engine would be reading what they can still write.
  for (let waited = 0; init && waited < 2000 && hasChildren(init); waited++) {
    if (waited === 0) kill(init, 'SIGKILL');
    await sleep(1);
  }
  const exitCode = reported('exit-code');
  return exitCode ? Number(exitCode) : undefined;
}

function hasChildren(pid: number): boolean {
  try {
    return readFileSync(`/proc/${pid}/task/${pid}/children`).length > 0;
  } catch {
    return false;
  }
}

/** The command's own fate, from that of the sandbox around it. Only bwrap tells whether it `wasStarted`. */
export function fateWithin(outer: Fate, output: string, wasStarted?: boolean): Fate {
  if (outer.signal || outer.code === 'E2BIG' || outer.code === 'ERR_INVALID_ARG_VALUE') return outer;
  if (outer.code) throw new SandboxError(`${sandboxProgram()} could not be run (${outer.code}).`);
  if (wasStarted) {
    // As a shell does, bwrap gives 128 plus the number of the signal.
    const signal = Object.entries(constants.signals).find(([, number]) => number + 128 === outer.exitCode)?.[0];
    return signal ? { signal } : outer;
  }
  const isOwnFailure = [65, 71].includes(outer.exitCode ?? 0) && output.startsWith('sandbox-exec: ');
  if (wasStarted === undefined && !isOwnFailure) return outer;
  if (/^(bwrap|sandbox-exec): execvp/.test(output)) return { code: /No such file/.test(output) ? 'ENOENT' : 'EACCES' };
  throw new SandboxError(output || `it exited ${outer.exitCode}, and gave no reason.`);
}
