import { REPRO_NAME, whyBroken } from '../../artifacts/broken-repro.ts';
import { readTail } from '../../system/files.ts';
import type { Ending } from '../../system/process.ts';
import { shellWord } from '../../system/text.ts';
import { elapsed } from '../../workflow/spending.ts';
import { runProjectCommand } from '../checkouts/prepare.ts';
import type { Site } from '../line/site.ts';

const DEFAULT_MS = 60_000;
// Linux refuses a longer argument.
const LONGEST_BYTES = 25_000;

export interface ReproResult extends Ending {
  /** Why its ending proves nothing, if so. */
  broken?: string;
}

/** Runs a finding's repro in a clean checkout, under plain bash as its author would have. */
export async function runRepro(site: Site, folder: string, repro: string): Promise<ReproResult> {
  if (Buffer.byteLength(repro) > LONGEST_BYTES || repro.includes('\0'))
    return { how: 'was not run', output: '', broken: 'it is over 25 kB, or is not text' };
  const ms = site.config.repro_timeout ?? DEFAULT_MS;
  const tooLong = new AbortController();
  const timer = setTimeout(() => tooLong.abort(), Math.min(ms, 2 ** 31 - 1));
  const log = site.logFor('repro');
  try {
    const limited = { ...site, signal: AbortSignal.any([site.signal, tooLong.signal]) };
    const line = `exec bash --norc -c ${shellWord(repro)} ${REPRO_NAME}`;
    // The signs of a broken repro are known in English only.
    const ending = await runProjectCommand(limited, folder, line, log, { LANGUAGE: 'en', LC_MESSAGES: 'C' });
    return { ...ending, broken: whyBroken(repro, ending.exitCode, ending.output) };
  } catch (error) {
    if (error !== tooLong.signal.reason) throw error;
    return {
      how: 'was stopped',
      output: readTail(log, 2000).trim(),
      broken: `it ran past ${elapsed(ms)} (repro_timeout)`,
    };
  } finally {
    clearTimeout(timer);
  }
}
