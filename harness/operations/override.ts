import * as z from 'zod';
import { Bundle } from '../engine/line/bundle.ts';
import { obeyMail } from '../engine/obey-mail.ts';
import { overrideOf, stepToOverride } from '../engine/override.ts';
import type { RunRecord } from '../engine/runs.ts';
import { Blobs } from '../ledger/blobs.ts';
import { UsageError } from '../system/errors.ts';
import type { Frame } from '../workflow/state.ts';
import { carryOn, withRun } from './carry-on.ts';
import { decisionShape } from './decision.ts';
import { operation, optionalText } from './operation.ts';
import { followIfAsked, send } from './send.ts';
import { standingOf } from './standing.ts';
import { framesOf, targetRun } from './target.ts';

const WHY = 'your reason goes on the record. Try: dark-factory override --why "REASON"';
const shape = { ...decisionShape, why: z.string(WHY).trim().min(1, WHY), outcome: optionalText };

export default operation(shape, async (input, surface) => {
  const record = targetRun(input, surface);
  const frame = heldUp(record, input.task);
  const request = frame.attempt?.question?.request;
  if (!request)
    return withRun(record, surface, (run) => {
      run.append(overrideOf(run, heldUp(run, input.task), input));
      return carryOn(run, surface, input.wait);
    });

  // Another process may be waiting on that request, and could not say what is wrong with the order.
  const { state, folder } = record;
  const bundle = Bundle.fromText(new Blobs(folder).get(state.bundle), state.start.workflow);
  stepToOverride({ state, bundle }, frame, input);
  const { why, outcome } = input;
  const standing = await send(record, { kind: 'override', request, why, outcome }, surface, (run) => {
    obeyMail(run);
    return carryOn(run, surface, input.wait);
  });
  return followIfAsked(record, standing, input.wait, surface);
});

function heldUp(run: Pick<RunRecord, 'line' | 'state' | 'owner'>, task?: string): Frame {
  const { state } = run;
  const held = framesOf(state, task).filter(({ id, attempt }) => state.parked?.frame === id || attempt?.question);
  const [frame, another] = held;
  if (!frame)
    throw new UsageError(
      `There is nothing to override: run ${state.start.run} is ${standingOf(run).state}, and no step is held up.`,
    );
  if (another)
    throw new UsageError(
      `Several tasks are held up. Add --task with one of: ${held.map(({ scope }) => scope.item?.id).join(', ')}`,
    );
  if (frame.attempt?.question?.kind === 'decision')
    throw new UsageError('The run waits for your decision. Answer it with approve or reject.');
  return frame;
}
