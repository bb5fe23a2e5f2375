import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { operatorEnvironment } from './environment.ts';
import { ExpectedError, UsageError } from './errors.ts';
import { LOCK_PATIENCE_MS, lockIn, removeIfAbandoned } from './git-locks.ts';

export interface GitOptions {
  env?: Record<string, string>;
  input?: string;
  stripFinalNewline?: boolean;
}

export const asSettings = (settings: string[]): string[] => settings.flatMap((setting) => ['-c', setting]);

const PREFIX = [
  // Hooks, monitors and replacement refs would let something other than the objects decide what the engine sees.
  '--no-replace-objects',
  ...asSettings(['core.hooksPath=/dev/null', 'core.fsmonitor=false', 'gc.auto=0', 'maintenance.auto=false']),
  ...asSettings([
    'core.quotePath=false',
    'color.ui=false',
    'i18n.commitEncoding=UTF-8',
    'i18n.logOutputEncoding=UTF-8',
  ]),
  // The ledger outlasts a power cut, so the objects that it names must too.
  ...asSettings(['core.fsync=loose-object,reference']),
];

/** Runs git and leaves the exit code to the caller. It waits a while for a lock that another git holds. */
export async function tryGit(cwd: string, args: string[], options: GitOptions = {}) {
  let deadline: number | undefined;
  for (let tries = 1; ; tries++) {
    const result = await runGit(cwd, args, options);
    const lock = result.ok ? undefined : lockIn(result.stderr);
    if (!lock) return result;
    if (removeIfAbandoned(lock)) continue;
    deadline ??= Date.now() + LOCK_PATIENCE_MS + 100;
    if (Date.now() > deadline) return result;
    await sleep(Math.random() * 20 * tries);
  }
}

async function runGit(cwd: string, args: string[], { env, input, stripFinalNewline = true }: GitOptions) {
  const result = await execa('git', [...PREFIX, ...args], {
    cwd,
    // Some of its messages are read, and are known in English only.
    env: { ...operatorEnvironment(), LANGUAGE: 'en', ...env },
    extendEnv: false,
    reject: false,
    // Out of the terminal's reach, so that Ctrl-C cannot cut a write short.
    detached: true,
    stripFinalNewline,
    ...(input === undefined ? { stdin: 'ignore' } : { input }),
  });
  if (result.code === 'ENOENT') throw new UsageError(`Could not run git in ${cwd}. Check that both exist.`);
  return { ok: !result.failed, exitCode: result.exitCode, stdout: result.stdout, stderr: result.stderr };
}

export async function git(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  const { ok, stdout, stderr } = await tryGit(cwd, args, options);
  if (ok) return stdout;
  const command = args.filter((word, at) => word !== '-c' && args[at - 1] !== '-c');
  throw new ExpectedError(`git ${command.join(' ')} failed in ${cwd}:\n${stderr}`);
}

/** Splits the output of a `-z` option. */
export const records = (output: string): string[] => output.split('\0').filter(Boolean);
