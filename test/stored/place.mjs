// A ledger records its project's path and is signed, and a state folder is named after its line's path. So a stored
// state is never rewritten: bubblewrap shows a temporary folder at the one path where every such state is made and opened.
import { spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';

export const PLACE = '/var/tmp/stored';

export const archiveOf = (name) => join(import.meta.dirname, `${name}.tar.br`);

/** Runs programs in the project's folder, with `home` standing at PLACE. */
export function placed(home, cli) {
  const mounts = ['--dev-bind', '/', '/', '--tmpfs', dirname(PLACE), '--bind', home, PLACE];
  const options = [...mounts, '--unshare-uts', '--hostname', 'stored', '--chdir', join(PLACE, 'project')];
  const env = {
    PATH: `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`,
    HOME: PLACE,
    GIT_CONFIG_NOSYSTEM: '1',
  };
  const run = (...command) => spawnSync('bwrap', [...options, ...command], { env, encoding: 'utf8' });
  return {
    git(...args) {
      const { status, stdout, stderr } = run(
        'git',
        '-c',
        'user.name=Stored',
        '-c',
        'user.email=stored@localhost',
        ...args,
      );
      if (status !== 0) throw new Error(`git ${args.join(' ')} failed:\n${stderr}`);
      return stdout.trim();
    },
    /** The program's JSON report, with `exitCode` and `stderr`. Its pid is left in ~/engine, for an agent to kill it by. */
    df(...words) {
      const noting = ['sh', '-c', 'echo $$ >~/engine; exec "$@"', 'sh'];
      const { status, stdout, stderr } = run(...noting, process.execPath, cli, ...words, '--json');
      return { ...JSON.parse(stdout || '{}'), exitCode: status, stderr };
    },
  };
}
