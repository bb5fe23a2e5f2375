import { join } from 'node:path';
import { describeError } from '../system/errors.ts';
import { maskUnfinishedLogs } from '../system/log-file.ts';
import type { Run } from './run.ts';
import { keepLineSecrets } from './secrets/of-line.ts';
import { afterEntry } from './tidy-up.ts';

/** Does what a killed writer did not get to. The run itself needs none of it: that carries on from its ledger. */
export async function recover(run: Run): Promise<void> {
  try {
    keepLineSecrets({ config: run.bundle.config, repository: run.repository });
    await maskUnfinishedLogs(join(run.folder, 'logs'));
    // Only the last entry's views can be behind, and after any later one the operator may have edited them.
    const last = run.ledger.entries.at(-1);
    if (last) await afterEntry(run, last);
  } catch (error) {
    run.observer.notice(`Could not tidy up after the crash: ${describeError(error)}`);
  }
}
