import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { Finding } from '../../artifacts/finding.ts';
import { Afterwards } from '../../engine/calls/afterwards.ts';
import { prepare } from '../../engine/checkouts/prepare.ts';
import { drive } from '../../engine/drive.ts';
import { matters, reviewIn } from '../../engine/findings/reviews.ts';
import { runRepro } from '../../engine/findings/run-repro.ts';
import type { Bundle } from '../../engine/line/bundle.ts';
import { lineAt } from '../../engine/line/folders.ts';
import type { Observer, Run } from '../../engine/run.ts';
import { viewsFolder } from '../../engine/view-paths.ts';
import { ExpectedError } from '../../system/errors.ts';
import { makeFolder, remove } from '../../system/files.ts';
import { moveBranch } from '../../system/repository.ts';
import type { Entry, EntryOf } from '../../workflow/events.ts';
import { NOTHING_SPENT, type Spent, withCall } from '../../workflow/spending.ts';
import { deferrals } from '../../workflow/state.ts';
import { closing } from '../carry-on.ts';
import { openLedger } from '../start/begin.ts';
import type { Files, Pair } from './corpus.ts';
import { commitFiles, emptyRepository } from './repository.ts';
import type { Reviewed } from './score.ts';

type Call = EntryOf<'step.spent'>;

/** What the eval's runs share. */
export interface Bench {
  bundle: Bundle;
  /** The line's folder, where its agents' scripts are. */
  folder: string;
  /** A temporary folder. */
  home: string;
  observer: Omit<Observer, 'onEntry'>;
  afterwards: Afterwards;
  spent: Spent;
}

/** Has one change reviewed by a throwaway run. Throws when the trouble is not the model's, so no score would be fair. */
export async function reviewChange(bench: Bench, pair: Pair, hasBug: boolean): Promise<Reviewed> {
  const { bundle, folder, observer } = bench;
  const home = mkdtempSync(join(bench.home, 'run-'));
  // Logins are kept where they always are: a token that is refreshed here may be the only one that still works.
  const line = { ...lineAt(folder, home), agents: lineAt(folder).agents };
  const id = `0-eval-${process.pid}`;
  const calls: Call[] = [];
  const onEntry = (entry: Entry) => entry.type === 'step.spent' && calls.push(entry);
  try {
    const repository = await emptyRepository(join(home, 'project'));
    const base = { branch: 'main', ...(await commitFiles(repository, pair.before)) };
    await moveBranch(repository, base.branch, '', base.commit);
    const candidate = { fork: base.commit, ...(await commitFiles(repository, hasBug ? pair.buggy : pair.clean, base)) };
    const plan = { line, bundle, repository, base, candidate, jobs: 1, title: 'T1', inputs: { task: pair.task } };
    return await closing(
      await openLedger(plan, makeFolder(join(home, 'run')), id, { ...observer, onEntry }),
      async (run) => {
        await driveOnBench(run, bench);
        const spent = calls.reduce((sum, { usage }) => withCall(sum, usage), NOTHING_SPENT);
        const model = calls.at(-1)?.usage.model;
        const receipt = run.state.root.scope.receipts.get('skeptic');
        const review = reviewIn(run, receipt?.artifact);
        if (!review) return { spent, model, findings: [], whyNone: whyNoReview(run, calls.at(-1)) };
        const findings = hasBug ? await retryOnFixed(run, review.findings, pair.clean) : review.findings;
        return { spent, model, findings, verdict: review.verdict, sentBack: receipt?.outcome === 'issues' };
      },
    );
  } finally {
    for (const path of [home, join(viewsFolder(line), id)]) remove(path);
  }
}

/** The run starts with the eval's spending so far, so one budget caps them all, and leaves its servers running. */
async function driveOnBench(run: Run, bench: Bench): Promise<void> {
  run.state.spent = bench.spent;
  run.afterwards = Object.assign(new Afterwards(), { add: bench.afterwards.add.bind(bench.afterwards) });
  await drive(run, { wait: () => false });
  bench.spent = run.state.spent;
  run.signal.throwIfAborted();
}

function whyNoReview({ state }: Run, lastCall?: Call): string {
  const { cause, reason } = state.parked ?? {};
  if (reason && (cause === 'attempts' || cause === 'time' || lastCall?.trouble === 'unfit')) return reason;
  const capped = cause === 'money' || cause === 'tokens' || cause === 'agent-time';
  const why = reason ?? deferrals(state)[0]?.reason ?? state.root.end?.reason ?? 'A gate waits for the operator.';
  throw new ExpectedError(capped ? `${why} Raise \`budget\` in line.yaml, or score fewer pairs with --limit.` : why);
}

/** A repro that fails with the bug and passes without it is about that bug. The fix is committed only now. */
async function retryOnFixed(run: Run, findings: Finding[], fixed: Files): Promise<Reviewed['findings']> {
  const site = run.siteFor(run.state.root, run.signal);
  const retried: Reviewed['findings'] = [...findings];
  for (const [at, finding] of findings.entries()) {
    const { repro, proof } = finding;
    if (!repro || proof !== 'confirmed' || !matters(finding)) continue;
    const { commit } = await commitFiles(run.repository, fixed, run.state.start.base);
    const { exitCode } = await run.pool.lend(site, 'judge', async (checkout) => {
      await prepare(site, checkout, commit);
      return runRepro(site, checkout, commit, repro);
    });
    retried[at] = { ...finding, passesOnceFixed: exitCode === 0 };
  }
  return retried;
}
