import { homedir } from 'node:os';
import { execa } from 'execa';
import { operatorEnvironment } from '../../system/environment.ts';
import { keepSecret } from '../../system/mask.ts';
import { overwriteLeft } from '../process/left-file.ts';

const EVERY_MS = 2 * 60_000;
const TIMEOUT_MS = 60_000;

/** The user's own command that prints a key. It asks a vault or a keyring, which no sandbox lets it reach. */
export interface KeyCommand {
  line: string;
  /** The file in the private home where the agent finds the key. */
  file: string;
}

/** Runs the command outside the sandbox before `work`, and again while that goes on, as such keys are short-lived. */
export async function withFreshKey<T>(
  { line, file }: KeyCommand,
  notice: (text: string) => void,
  work: () => Promise<T>,
): Promise<T> {
  async function fetchKey() {
    const options = { cwd: homedir(), env: operatorEnvironment(), extendEnv: false, timeout: TIMEOUT_MS };
    const { failed, stdout } = await execa('sh', ['-c', line], { ...options, stdin: 'ignore', reject: false });
    if (failed) return notice('The command that gives the agent its key failed. Run it yourself, to see why.');
    keepSecret([stdout.trim()]);
    overwriteLeft(file, Buffer.from(stdout));
  }
  await fetchKey();
  const timer = setInterval(fetchKey, EVERY_MS);
  return work().finally(() => clearInterval(timer));
}
