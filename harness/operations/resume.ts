import * as z from 'zod';
import { Bundle } from '../engine/line/bundle.ts';
import { readSources } from '../engine/line/files.ts';
import { obeyMail } from '../engine/obey-mail.ts';
import type { Run } from '../engine/run.ts';
import { UsageError } from '../system/errors.ts';
import { projectIn } from '../system/repository.ts';
import { flowOf, stepOf } from '../workflow/receipts.ts';
import { duration } from '../workflow/schema.ts';
import { activeFrames, hasLanded, isOver, lineage } from '../workflow/state.ts';
import { carryOn, requireSandboxFor, unpark, withRun } from './carry-on.ts';
import { castingProblems } from './casting.ts';
import { count, flag, ofRun, operation } from './operation.ts';
import { send } from './send.ts';
import { targetRun } from './target.ts';

const DOLLARS = 'it must be an amount in dollars, such as 12.50.';
const shape = {
  ...ofRun,
  repin: flag,
  wait: flag,
  attempts: count.optional(),
  usd: z.coerce.number(DOLLARS).positive(DOLLARS).optional(),
  tokens: count.optional(),
  time: duration.optional(),
};

export default operation(shape, (input, surface) => {
  const record = targetRun(input, surface);
  const caps = { attempts: input.attempts, usd: input.usd, tokens: input.tokens, time: input.time };
  const asWriter = async (run: Run) => {
    if (input.repin && !isOver(run.state)) await repin(run);
    await requireSandboxFor(run);
    // A pause that was sent to a process which then died is an earlier wish than this one.
    obeyMail(run);
    unpark(run, caps);
    const { root, delivered } = run.state;
    if (root.end?.status === 'done' && hasLanded(run.state) && !delivered)
      await (await import('../engine/delivery.ts')).reconcileDelivery(run);
    return carryOn(run, surface, input.wait);
  };
  // A paused run keeps its process until the present work ends, and can simply be told to go on.
  const isFinishing =
    record.owner && record.state.parked?.cause === 'paused' && !(input.repin || Object.values(caps).some(Boolean));
  return isFinishing ? send(record, { kind: 'unpause' }, surface, asWriter) : withRun(record, surface, asWriter);
});

async function repin(run: Run): Promise<void> {
  const { start, root } = run.state;
  const bundle = new Bundle(readSources(run.line.folder), start.workflow);
  const from = { root: projectIn(run.repository), commit: root.scope.candidate.commit };
  const problems = await castingProblems(run.line, bundle, from, Object.keys(start.inputs));
  if (problems.length > 0) throw new UsageError(problems.join('\n'));
  for (const frame of activeFrames(root).flatMap(lineage)) {
    const { key, kind } = stepOf(run.bundle, frame);
    const now = flowOf(bundle, frame).steps.get(frame.step);
    if (now?.key === key && now.kind === kind) continue;
    const fix = 'Keep that step until the run has passed it, or abort and start again.';
    throw new UsageError(`The run is at ${key} (${kind}), which the new configuration lacks. ${fix}`);
  }
  const changed = bundle.changedSince(run.bundle);
  if (changed.length === 0) {
    run.observer.notice('The configuration is the same as the pinned one.');
    return;
  }
  run.bundle = bundle;
  run.append({ type: 'run.repinned', bundle: run.blobs.put(bundle.toText()), changed });
}
