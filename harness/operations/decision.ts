import { type RunRecord, readRun } from '../engine/runs.ts';
import { ExpectedError, UsageError } from '../system/errors.ts';
import type { Decision } from '../workflow/flow.ts';
import { carryOn, unpark } from './carry-on.ts';
import { type Choice, flag, ofRun, optionalText, type Surface } from './operation.ts';
import { followIfAsked, send } from './send.ts';
import { standingOf } from './standing.ts';
import { framesOf, targetRun } from './target.ts';

export const decisionShape = { ...ofRun, task: optionalText, wait: flag };

interface Input {
  line?: string;
  run?: string;
  task?: string;
  wait: boolean;
}

/** Answers the question that is open now, then carries the run on. */
export async function answerDecision(input: Input, { choice, why }: Choice, surface: Surface) {
  const record = targetRun(input, surface);
  const open = framesOf(record.state, input.task).flatMap(({ attempt, scope }) =>
    attempt?.question?.kind === 'decision' ? { ...attempt.question, task: scope.item?.id } : [],
  );
  const [question, another] = open;
  if (!question) {
    const { run, state, reason, next } = standingOf(record);
    const hint = `Try: dark-factory ${next[0]?.command}`;
    throw new UsageError(
      [
        `There is no decision to answer: run ${run} is ${state === 'waiting' ? 'waiting for an inbox' : state}.`,
        reason,
        hint,
      ]
        .filter(Boolean)
        .join('\n'),
    );
  }
  if (another)
    throw new UsageError(
      `Several tasks wait for a decision. Add --task with one of: ${open.map(({ task }) => task).join(', ')}`,
    );
  if (!question.choices.includes(choice)) {
    throw new UsageError(`"${question.text}" takes ${question.choices.join(' or ')}, not ${choice}.`);
  }
  const standing = await send(record, { kind: 'decision', request: question.request, choice, why }, surface, (run) => {
    unpark(run);
    return carryOn(run, surface, input.wait);
  });
  const taken = decisionTaken(readRun(record.line, record.folder), question.request);
  if (taken && taken !== choice) {
    const cause = `Your ${choice} was not taken: the same question was answered with ${taken} at the same moment.`;
    throw new ExpectedError(`${cause} See where that left the run: dark-factory status ${standing.run}`);
  }
  return followIfAsked(record, standing, input.wait, surface);
}

/** What the ledger has as the answer to a question, if anything yet. */
function decisionTaken({ entries }: RunRecord, request: string): Decision | undefined {
  let frame: string | undefined;
  for (const entry of entries) {
    const isAsking = entry.type === 'step.called' || entry.type === 'step.asked';
    if (isAsking && entry.question?.request === request) frame = entry.frame;
    else if (!('frame' in entry) || entry.frame !== frame) continue;
    else if (entry.type === 'step.started') return undefined;
    else if (entry.type === 'step.ruled') return entry.decision;
    else if (entry.type === 'step.worked') return entry.product.decision;
  }
  return undefined;
}
