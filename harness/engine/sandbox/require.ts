import { UsageError } from '../../system/errors.ts';
import { type SandboxFault, testSandbox } from '../../system/sandbox/self-test.ts';
import type { Site } from '../line/site.ts';
import { openingsOf } from './openings.ts';

export const UNCONFINED = 'line.yaml has `sandbox: none`: agents and tests run unconfined, and every receipt says so.';

let trial: Promise<SandboxFault | undefined> | undefined;

/** The self-test's result. A pass holds for the rest of this process. */
export async function sandboxFault(): Promise<SandboxFault | undefined> {
  trial ??= testSandbox();
  const fault = await trial;
  if (fault) trial = undefined;
  return fault;
}

/** Refuses a line that asks for a sandbox which does not work, or which opens too much. */
export async function requireSandbox({ line, config }: Pick<Site, 'line' | 'config'>, isPinned = false): Promise<void> {
  if (config.sandbox === 'none') return;
  openingsOf(line, config.sandbox);
  const fault = await sandboxFault();
  if (!fault) return;
  const optOut = `set \`sandbox: none\` in line.yaml${isPinned ? ', then `dark-factory resume --repin`' : ''}`;
  throw new UsageError(
    `There is no working sandbox: ${fault.cause}\n${fault.fix}\nOr, to let agents and tests run unconfined, ${optOut}.`,
  );
}
