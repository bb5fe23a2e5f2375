import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { onTestFinished } from 'vitest';
import { ROOT } from '../support/project.ts';

// The code under test reads these too, so the developer's own git settings decide nothing.
Object.assign(process.env, { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' });

export function scratch() {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'dark-factory-test-')));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

const identity = { NAME: 'Test', EMAIL: 'test@localhost' };
const env = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  ...Object.fromEntries(
    ['AUTHOR', 'COMMITTER'].flatMap((who) => Object.entries(identity).map(([key, to]) => [`GIT_${who}_${key}`, to])),
  ),
};

export const sh = (cwd, script) =>
  execFileSync('bash', ['--norc', '-e', '-c', script], { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trim();

/** Builds a script that imports from the source, for tests that need a second process. */
export function buildScript(contents) {
  const outfile = join(scratch(), 'script.cjs');
  const stdin = { contents, resolveDir: join(ROOT, 'harness') };
  buildSync({ stdin, outfile, bundle: true, platform: 'node', logLevel: 'error' });
  return outfile;
}

/** A process that has ended but is not yet reaped counts as gone. */
export function isAlive(pid) {
  try {
    if (process.platform === 'linux') return !/\) [ZX] /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Whether a process has this name (`exec -a`). A confined process's own idea of its pid means nothing outside. */
export function isRunning(name) {
  if (process.platform !== 'linux') return `\n${execFileSync('ps', ['-axo', 'command='])}`.includes(`\n${name}`);
  return fs.readdirSync('/proc').some((pid) => {
    try {
      return fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').startsWith(name);
    } catch {
      return false;
    }
  });
}
