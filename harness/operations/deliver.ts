import { deliverRun, pushCommandFor } from '../engine/delivery.ts';
import { ExpectedError } from '../system/errors.ts';
import { hasLanded } from '../workflow/state.ts';
import { withRun } from './carry-on.ts';
import { ofRun, operation } from './operation.ts';
import { standingOf } from './standing.ts';
import { targetRun } from './target.ts';

export default operation(ofRun, (input, surface) => {
  const record = targetRun(input, surface);
  const { run: id, state, branch, next } = standingOf(record);
  if (state !== 'done') {
    const isOver = state === 'failed' || state === 'aborted';
    const hint =
      isOver && hasLanded(record.state)
        ? `The tasks that did land are on ${branch}.`
        : `Try: dark-factory ${next[0]?.command}`;
    throw new ExpectedError(`Only a finished run is delivered, and ${id} is ${state}. ${hint}`);
  }
  if (!hasLanded(record.state)) throw new ExpectedError(`Run ${id} landed no change, so there is nothing to deliver.`);
  return withRun(record, surface, async (run) => {
    await deliverRun(run);
    return { ...standingOf(run), push: await pushCommandFor(run) };
  });
});
