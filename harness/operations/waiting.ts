import { dirname } from 'node:path';
import { misplacedIn } from '../engine/misplaced-answers.ts';
import { listDrops, whyRejected } from '../system/drops.ts';
import type { Question } from '../workflow/events.ts';
import type { Frame } from '../workflow/state.ts';

export type Waiting = Question & {
  step: string;
  task?: string;
  /** What the gate that led to a decision printed. */
  lead?: string;
  /** Why the last answer was refused. */
  refusal?: string;
  /** Why the change that an inbox is asked about is held. */
  doubts?: string[];
};

export function waitingAt({ attempt, step, scope, refusal, lead }: Frame): Waiting[] {
  if (!attempt?.question) return [];
  const { question } = attempt;
  const waiting = { ...question, step, task: scope.item?.id };
  // A gate's question says all that bears on it.
  if (question.kind === 'decision' && question.byGate) return [waiting];
  if (question.kind === 'decision') return [{ ...waiting, lead, refusal: refusal?.summary }];
  return [{ ...waiting, refusal: refusal?.summary, ...(scope.doubts.length > 0 && { doubts: scope.doubts }) }];
}

function describeDrop(path: string): string {
  const why = whyRejected(path);
  return `${path} ${why ? `was refused: ${why}` : 'has not been read yet.'}`;
}

export function describeWaiting(one: Waiting): string {
  const lines =
    one.kind === 'decision'
      ? [one.text, !one.draft && one.lead]
      : [
          `Waiting for the ${one.persona} to answer request ${one.request}.`,
          `  Request  ${one.path}`,
          `  Answer   a .md file in ${one.answerIn}`,
          ...listDrops(one.answerIn).map(describeDrop),
          ...misplacedIn(dirname(one.path), one.answerIn),
          one.doubts && ['The change is held:', ...one.doubts].join('\n  '),
        ];
  const refusal = one.refusal && `The last answer was refused. ${one.refusal}`;
  return (one.task ? `${one.task}: ` : '') + [...lines, refusal].filter(Boolean).join('\n');
}

export const describeDeferral = ({ until, reason }: { until: string; reason: string }): string =>
  `${reason}\nIt will be tried again at ${new Date(until).toLocaleString('sv')}, at the cost of no attempt.`;
