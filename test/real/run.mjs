// Runs test/real with freshly installed agents. Arguments go to vitest: npm run test:real -- -t codex
import { execaSync } from 'execa';
import { installAgents } from './install.mjs';

const LOOPBACK_UP = 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"';
// An ordinary user is root only for as long as it takes to bring the loopback up.
const isRoot = process.getuid() === 0;
const asRoot = isRoot ? [] : ['--map-root-user'];
const asUser = isRoot ? [] : ['unshare', `--map-user=${process.getuid()}`, `--map-group=${process.getgid()}`];
const isolated = ['unshare', ...asRoot, '--net', 'sh', '-c', LOOPBACK_UP, 'isolated', ...asUser];

const env = { DF_REAL_AGENTS: installAgents() };
const run = ([program, ...args], stdio) => execaSync(program, args, { env, stdio, preferLocal: true, reject: false });

const canIsolate = !run([...isolated, 'true'], 'ignore').failed;
if (!canIsolate) {
  console.error(
    'No network namespace can be made here (it takes Linux, unshare and ip), so the agents are not cut off',
  );
  console.error('from the internet. They still get only a throwaway home, a dummy key and the address of a mock.');
}
process.exitCode =
  run([...(canIsolate ? isolated : []), 'vitest', 'run', ...process.argv.slice(2)], 'inherit').exitCode ?? 1;
