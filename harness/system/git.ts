import { execa } from 'execa';
import { operatorEnvironment } from './environment.ts';
import { ExpectedError, UsageError } from './errors.ts';

export interface GitOptions {
  env?: Record<string, string>;
  input?: string;
  stripFinalNewline?: boolean;
}

// Hooks, monitors and replacement refs would let something other than the objects decide what the engine sees.
const SETTINGS = ['core.hooksPath=/dev/null', 'core.fsmonitor=false', 'core.quotePath=false', 'gc.auto=0'];
const PREFIX = ['--no-replace-objects', ...SETTINGS.flatMap((setting) => ['-c', setting])];

/** Runs git and leaves the exit code to the caller. */
export async function tryGit(cwd: string, args: string[], { env, input, stripFinalNewline = true }: GitOptions = {}) {
  const result = await execa('git', [...PREFIX, ...args], {
    cwd,
    env: { ...operatorEnvironment(), ...env },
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
  if (!ok) throw new ExpectedError(`git ${args.join(' ')} failed in ${cwd}:\n${stderr}`);
  return stdout;
}

/** Splits the output of a `-z` option. */
export const records = (output: string): string[] => output.split('\0').filter(Boolean);
