import type { Action } from '../workflow/decide.ts';
import type { Step } from '../workflow/flow.ts';
import { stepOf } from '../workflow/receipts.ts';
import type { Frame } from '../workflow/state.ts';
import { wake } from './calls/deferral.ts';
import type { Site } from './line/site.ts';
import type { Run } from './run.ts';
import { judge } from './steps/judge.ts';
import { afterEntry } from './tidy-up.ts';

/** One attempt at one step. */
export interface Turn {
  run: Run;
  site: Site;
  frame: Frame;
  step: Step;
}

/** Carries an action out, and returns whether it moved the run. Each kind of step is loaded when first needed. */
export async function perform(run: Run, site: Site, action: Action): Promise<boolean> {
  const { frame } = action;
  const turn: Turn = { run, site, frame, step: stepOf(run.bundle, frame) };
  const { kind, requires } = turn.step;
  switch (action.do) {
    case 'record':
      await afterEntry(run, run.append(action.event));
      break;
    case 'enter':
      if (requires.length === 0 || (await (await import('./steps/requires.ts')).isAsRecorded(turn)))
        run.append(action.event);
      break;
    case 'list':
      (await import('./steps/each.ts')).listItems(turn);
      break;
    case 'work':
      run.ledger.flush();
      if (kind === 'persona') await (await import('./steps/persona.ts')).callPersona(turn);
      else if (kind === 'run') await (await import('./steps/action.ts')).runAction(turn);
      else await (await import('./steps/approve.ts')).askOperator(turn);
      break;
    case 'collect':
      return collect(turn);
    case 'wake':
      return wake(turn);
    case 'judge':
      await afterEntry(run, run.append(await judge(turn)));
  }
  return true;
}

async function collect(turn: Turn): Promise<boolean> {
  const question = turn.frame.attempt?.question;
  if (question?.kind !== 'decision') return (await import('./steps/inbox.ts')).collectAnswer(turn);
  if (question.byGate) return (await import('./steps/ruling.ts')).collectRuling(turn);
  return (await import('./steps/approve.ts')).collectDecision(turn);
}
