import { join } from 'node:path';
import { describeError } from '../system/errors.ts';
import { maskUnfinishedLogs } from '../system/log-file.ts';
import { mendWorkspace } from './checkouts/power-cut.ts';
import type { Run } from './run.ts';
import { keepLineSecrets } from './secrets/of-line.ts';
import { afterEntry } from './tidy-up.ts';

export interface Mishaps {
  /** Its last writer never closed. */
  hadCrashed: boolean;
  /** The machine has restarted since its last record. */
  hasRebooted: boolean;
}

/** Sees to what lies outside the ledger. The run itself needs no recovery: it carries on from its last record. */
export async function recover(run: Run, { hadCrashed, hasRebooted }: Mishaps): Promise<void> {
  try {
    if (hasRebooted) for (const scope of run.state.scopes.values()) await mendWorkspace(run, scope);
    if (!hadCrashed) return;
    keepLineSecrets({ config: run.bundle.config, repository: run.repository });
    await maskUnfinishedLogs(join(run.folder, 'logs'));
    // Only the last entry's views can be behind, and after any later one the operator may have edited them.
    const last = run.ledger.entries.at(-1);
    if (last) await afterEntry(run, last);
  } catch (error) {
    run.observer.notice(`Could not tidy up after the interruption: ${describeError(error)}`);
  }
}
