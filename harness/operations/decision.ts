import { UsageError } from '../system/errors.ts';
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
  return followIfAsked(record, standing, input.wait, surface);
}
