import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { furnishBareHome } from '../../agents/home/bare-home.ts';
import { amongPaths, REPRO_NAME, whyBroken } from '../../artifacts/broken-repro.ts';
import type { Checkout } from '../../system/checkout.ts';
import { ExpectedError } from '../../system/errors.ts';
import { layOut, readTail, remove } from '../../system/files.ts';
import { git, records } from '../../system/git.ts';
import type { Ending } from '../../system/process.ts';
import { shellWord } from '../../system/text.ts';
import { timeLimit } from '../../system/time-limit.ts';
import { elapsed } from '../../workflow/spending.ts';
import { prepare } from '../checkouts/prepare.ts';
import { runProjectCommand } from '../checkouts/project-command.ts';
import { SetupGuard } from '../checkouts/setup-guard.ts';
import type { Site } from '../line/site.ts';
import { dropCaches } from '../sandbox/cache-layers.ts';

const DEFAULT_MS = 60_000;
// Linux refuses a much longer argument.
const LONGEST_BYTES = 25_000;

// A missing command is reported even by a repro that sends its errors to /dev/null.
const PRELUDE = `unset BASH_ENV; exec 8>&2
command_not_found_handle() { echo "$0: line 1: $1: command not found" >&8; return 127; }
`;

export interface ReproResult extends Ending {
  /** Why its ending proves nothing, if so. */
  broken?: string;
}

/** Runs a finding's repro in a prepared checkout of `commit`, and leaves that as it was, dependencies included. */
export async function runRepro(site: Site, checkout: Checkout, commit: string, repro: string): Promise<ReproResult> {
  if (Buffer.byteLength(repro) > LONGEST_BYTES || repro.includes('\0'))
    return { how: 'was not run', output: '', broken: 'it is over 25 kB, or is not text' };
  const guard = new SetupGuard(checkout);
  const result = await guard.around(() => runInTime(site, checkout, repro));
  if (guard.touched.length === 0) {
    dropCaches(site, checkout);
    await checkout.reset(commit);
  } else if (await prepare(site, checkout, commit)) {
    throw new ExpectedError('A repro changed what `setup` had installed, and `setup` then failed to restore it.');
  }
  if (result.broken) return result;
  const list = ['ls-tree', '-r', '-z', '--name-only', commit];
  const paths = result.output || result.exitCode ? records(await git(site.repository.root, list)) : [];
  return {
    ...result,
    broken: whyBroken({ ...result, repro, isInTree: amongPaths(paths, realpathSync(checkout.folder)) }),
  };
}

async function runInTime(site: Site, checkout: Checkout, repro: string): Promise<ReproResult> {
  const ms = site.config.repro_timeout ?? DEFAULT_MS;
  const tooLong = timeLimit(ms);
  const log = site.logFor('repro');
  const home = layOut(join(checkout.home, 'repro-home'), { '.prelude': PRELUDE });
  try {
    const limited = { ...site, signal: AbortSignal.any([site.signal, tooLong.signal]) };
    // Plain bash, as its author would have used. The signs of a broken repro are known in English only.
    const line = `BASH_ENV=~/.prelude exec bash --norc -c ${shellWord(repro)} ${REPRO_NAME}`;
    const env = { ...furnishBareHome(home), LANGUAGE: 'en', LC_MESSAGES: 'C' };
    const given = { line, log, env, writable: [home], isRepro: true };
    const { hint, ...ending } = await runProjectCommand(limited, checkout, given);
    if (ending.stopped) return { ...ending, broken: `it ${ending.how}` };
    return { ...ending, broken: hint && 'the sandbox stood in its way' };
  } catch (error) {
    if (error !== tooLong.signal.reason) throw error;
    return {
      how: 'was stopped',
      output: readTail(log, 2000).trim(),
      broken: `it ran past ${elapsed(ms)} (repro_timeout)`,
    };
  } finally {
    tooLong.clear();
    remove(home);
  }
}
