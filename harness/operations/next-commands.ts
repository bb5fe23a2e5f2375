import { numberOf } from '../engine/runs.ts';
import { UNPRICED_TOKENS_PER_DOLLAR } from '../workflow/budget.ts';
import { entriesTo, type Frame, hasLanded, type RunState } from '../workflow/state.ts';
import type { Standing } from './standing.ts';
import type { Waiting } from './waiting.ts';

export interface NextCommand {
  /** The words after `dark-factory`. */
  command: string;
  why: string;
}

type Offer = (verb: string, why: string, options?: string) => NextCommand;

/** What the operator can type at this stop, the likeliest first. */
export function nextCommands(state: RunState, standing: Omit<Standing, 'next'>, isOwned: boolean): NextCommand[] {
  const offer: Offer = (verb, why, options = '') => ({ command: `${verb} ${numberOf(standing.run)}${options}`, why });
  switch (standing.state) {
    case 'running':
      return [offer('log', 'see what has happened'), offer('pause', 'hold it after the present step')];
    case 'interrupted':
      return [offer('resume', 'carry on')];
    case 'waiting': {
      const answers = standing.waiting.flatMap((one) => whileWaiting(one, standing.waiting.length > 1, offer));
      if (standing.retryAt && isOwned) return [...answers, offer('pause', 'hold it')];
      if (standing.retryAt)
        return [...answers, offer('resume', 'try now, and wait out the limit if it still holds', ' --wait')];
      const needsReader = !isOwned && standing.waiting.some(({ kind }) => kind === 'inbox');
      return needsReader ? [...answers, offer('resume', 'carry on once the answer is there', ' --wait')] : answers;
    }
    case 'parked':
      return whileParked(state, offer);
    case 'done':
      if (!hasLanded(state) || state.delivered) return [offer('verify', 'recheck its ledger and artifacts')];
      return [offer('diff', 'read the change'), offer('deliver', `merge it into ${standing.base}`)];
    default:
      return [
        offer('log', 'see what happened'),
        ...(hasLanded(state) ? [offer('diff', `read what did land on ${standing.branch}`)] : []),
        { command: 'run "GOAL"', why: 'start again' },
      ];
  }
}

function whileWaiting(one: Waiting, isOneOfMany: boolean, offer: Offer): NextCommand[] {
  const task = isOneOfMany && one.task ? ` --task ${one.task}` : '';
  if (one.kind === 'inbox') {
    return [
      offer('next', 'print the request, and where to answer', task),
      ...(one.persona === 'auditor'
        ? [{ command: 'auditor claude-code', why: 'or have an agent answer (also codex, gemini-cli)' }]
        : []),
    ];
  }
  if (one.byGate) {
    return [
      offer('next', 'read what you are deciding on', task),
      offer('approve', 'say yes', task),
      offer('reject', 'say no', `${task} --why "REASON"`),
    ];
  }
  const offers = {
    approve: offer('approve', one.draft ? `go on (you may edit ${one.draft} first)` : 'accept it', task),
    audit: offer('audit', 'send it to the Auditor', task),
    reject: offer('reject', 'send it back', `${task} --why "REASON"`),
  };
  return [offer('next', 'read what you are deciding on', task), ...one.choices.map((choice) => offers[choice])];
}

function whileParked(state: RunState, offer: Offer): NextCommand[] {
  const { cause, frame = '' } = state.parked ?? {};
  const giveUp = offer('abort', 'give up');
  if (cause === 'attempts') {
    const more = entriesTo(state.frames.get(frame) as Frame) + 2;
    return [
      offer('log', 'see each attempt'),
      offer('resume', 'allow two more', ` --attempts ${more}`),
      offer('override', 'pass it all the same, on the record', ' --why "REASON"'),
      giveUp,
    ];
  }
  const { billedUsd, unpricedTokens, inputTokens, outputTokens, ms } = state.spent;
  const doubled: Record<string, string> = {
    money: ` --usd ${Math.ceil((billedUsd + unpricedTokens / UNPRICED_TOKENS_PER_DOLLAR) * 2) || 1}`,
    tokens: ` --tokens ${(inputTokens + outputTokens) * 2}`,
    'agent-time': ` --time ${Math.ceil((ms * 2) / 60_000)}m`,
  };
  if (cause && doubled[cause]) return [offer('resume', 'raise the budget', doubled[cause]), giveUp];
  if (cause === 'disk') return [{ command: 'clean', why: 'free what can be rebuilt' }, offer('resume', 'carry on')];
  if (cause === 'paused') return [offer('resume', 'carry on'), giveUp];
  return [
    offer('resume', cause === 'time' ? 'try again' : 'try again, once the cause is mended'),
    offer('resume', 'the same, after you edit line.yaml, a workflow or a gate', ' --repin'),
    giveUp,
  ];
}
