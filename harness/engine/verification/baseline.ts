import { countTests } from '../../artifacts/test-report.ts';
import { mask } from '../../system/mask.ts';
import { gateFile, stepsWithin } from '../../workflow/flow.ts';
import { prepareForWorker } from '../checkouts/workspace.ts';
import { briefly } from '../evidence.ts';
import type { Turn } from '../perform.ts';
import { isKnownFailure } from '../verification.ts';
import { casesOf, resultsOf } from './known-results.ts';
import { Rig } from './rig.ts';

const LISTED = 50;

/** Before anything is spent on a run that builds and verifies, puts on the record how its base does. */
export async function measureBase({ run, site }: Turn): Promise<void> {
  const { state, bundle } = run;
  const steps = stepsWithin(bundle.flow);
  const scripts = bundle.withHelpers(steps.flatMap(({ gate }) => gate.map(gateFile)));
  const verifies = scripts.some((file) => /^[^#\n]*\bengine verify/m.test(bundle.files[file] ?? ''));
  if (!verifies || steps.every(({ edits }) => edits.length === 0)) return;

  const { fork: commit, tree } = state.start.candidate;
  const { commands } = await resultsOf(run, commit, (use) =>
    run.pool.lend(site, 'judge', async (checkout) => {
      await prepareForWorker(site, checkout, { fork: commit, commit, tree });
      return use(new Rig(site, checkout, commit));
    }),
  );
  const red = commands.flatMap(({ isGreen, cases = [] }, at) => {
    const failed = cases.filter((one) => one.status === 'failed' && !isKnownFailure(site.config, one));
    if (isGreen) return [];
    return failed.length > 0
      ? failed.map(({ id }) => id)
      : `the command \`${briefly(site.config.verify[at]?.run ?? '')}\``;
  });
  const failing = [...red.slice(0, LISTED), ...(red.length > LISTED ? [`${red.length - LISTED} more`] : [])].map(mask);
  // Tasks that start together all wait for the one measurement.
  if (!state.base) run.append({ type: 'run.measured', tests: countTests(casesOf(commands)), failing });
}
