import { formatOf } from '../artifacts/formats.ts';
import { ExpectedError, UsageError } from '../system/errors.ts';
import { mask } from '../system/mask.ts';
import type { Product, RunEvent } from '../workflow/events.ts';
import { gateFile, gateOutcomes, type Step } from '../workflow/flow.ts';
import { overridable } from '../workflow/override.ts';
import { flowOf } from '../workflow/receipts.ts';
import { type Frame, placeOf } from '../workflow/state.ts';
import type { Run } from './run.ts';

export interface OverrideOrder {
  why: string;
  outcome?: string;
}

/** The step that holds `frame` up, and the outcome that it would pass with. Throws if the order cannot be obeyed. */
export function stepToOverride(run: Pick<Run, 'state' | 'bundle'>, frame: Frame, { outcome }: OverrideOrder) {
  const [id] = overridable(run.state, run.bundle, frame);
  if (!id)
    throw new UsageError(
      `No gate, review or request is holding ${placeOf(frame)} up, so there is nothing to override.`,
    );
  const step = flowOf(run.bundle, frame).steps.get(id) as Step;
  const outcomes = gateOutcomes(run.bundle.files[gateFile(step.gate.at(-1) as string)] as string);
  if (outcome && !outcomes.includes(outcome))
    throw new UsageError(`The outcomes of ${id} are ${outcomes.join(', ')}, not "${outcome}".`);
  if (formatOf(step.writes ?? '').kind === 'tasks' && !leftBy(frame, step))
    throw new ExpectedError('There is no plan to go on with. Start a run with your own: --tasks FILE.');
  return { step, outcome: outcome ?? (outcomes[0] as string) };
}

/** The event by which the operator passes what holds `frame` up, for its code as it is now. */
export function overrideOf(run: Run, frame: Frame, order: OverrideOrder): RunEvent {
  const { scope, refusal } = frame;
  const { step, outcome } = stepToOverride(run, frame, order);
  const { id } = step;
  const { tree } = scope.candidate;
  const problems = scope.verification?.tree === tree ? scope.verification.problems : [];
  const stood = id === frame.step ? refusal && `${refusal.gate}: ${refusal.summary}` : scope.history.at(-1);
  const waived = problems.length > 0 ? problems : [stood ?? `no answer to ${id}`];
  const override = { step: id, tree, why: mask(order.why), waived };
  return {
    type: 'step.overridden',
    frame: frame.id,
    override,
    outcome,
    artifact: artifactOf(run, frame, step, override.why),
  };
}

const leftBy = ({ scope, step: at, attempt, refusal }: Frame, { id, writes = '' }: Step) =>
  id === at ? (attempt?.product?.artifact?.hash ?? refusal?.artifact) : scope.artifacts.get(writes)?.hash;

/** Later steps read what this one writes: what its worker left, or else the operator's reason. */
function artifactOf(run: Run, frame: Frame, step: Step, why: string): Product['artifact'] {
  const { writes } = step;
  if (!writes) return undefined;
  const left = leftBy(frame, step);
  if (left) return { name: writes, hash: left, author: 'worker' };
  const format = formatOf(writes);
  const fields = {
    review: `verdict: ${'verdicts' in format && format.verdicts[0]}`,
    briefing: 'status: done',
    tasks: '',
    text: '',
  }[format.kind];
  const text = `${fields && `---\n${fields}\n---\n`}The operator overrode this step, and no agent wrote this. ${why}\n`;
  return { name: writes, hash: run.blobs.put(text), author: 'operator' };
}
