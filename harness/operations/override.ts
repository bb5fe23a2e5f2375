import * as z from 'zod';
import { overrideOf } from '../engine/override.ts';
import { withdrawRequests } from '../engine/tidy-up.ts';
import { UsageError } from '../system/errors.ts';
import { carryOn, withRun } from './carry-on.ts';
import { decisionShape } from './decision.ts';
import { operation, optionalText } from './operation.ts';
import { standingOf } from './standing.ts';
import { framesOf, targetRun } from './target.ts';

const WHY = 'your reason goes on the record. Try: dark-factory override --why "REASON"';
const shape = { ...decisionShape, why: z.string(WHY).trim().min(1, WHY), outcome: optionalText };

export default operation(shape, (input, surface) =>
  withRun(targetRun(input, surface), surface, (run) => {
    const { state } = run;
    const held = framesOf(state, input.task).filter(
      ({ id, attempt }) => state.parked?.frame === id || attempt?.question,
    );
    const [frame, another] = held;
    if (!frame)
      throw new UsageError(
        `There is nothing to override: run ${run.id} is ${standingOf(run).state}, and no step is held up.`,
      );
    if (another)
      throw new UsageError(
        `Several tasks are held up. Add --task with one of: ${held.map(({ scope }) => scope.item?.id).join(', ')}`,
      );
    if (frame.attempt?.question?.kind === 'decision')
      throw new UsageError('The run waits for your decision. Answer it with approve or reject.');
    run.append(overrideOf(run, frame, input));
    run.ledger.flush();
    withdrawRequests(run);
    return carryOn(run, surface, input.wait);
  }),
);
