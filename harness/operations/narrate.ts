import { describeCounts, firstFew } from '../engine/evidence.ts';
import { plural } from '../system/text.ts';
import type { Entry, EntryOf } from '../workflow/events.ts';
import { DONE, FAILED, PLAIN_OUTCOME } from '../workflow/flow.ts';
import { describeSpending, NOTHING_SPENT, withCall } from '../workflow/spending.ts';
import type { Frame, RunState } from '../workflow/state.ts';
import { describeDeferral } from './waiting.ts';

export interface Narration {
  tone: 'good' | 'bad' | 'back' | 'plain';
  text: string;
  /** Routing and bookkeeping, which `log` shows and live progress does not. */
  minor?: boolean;
}

/** The step as the operator knows it, such as "T1 forge". Called with the state that `entry` has just been applied to. */
function placeIn(state: RunState, id: string, step?: string): string {
  const frame = state.frames.get(id) as Frame;
  const caller = frame.parent && frame.scope.id !== frame.id ? `${frame.parent.step}/` : '';
  return `${frame.scope.item ? `${frame.scope.item.id} ` : ''}${caller}${step ?? frame.step}`;
}

const say = (tone: Narration['tone'], text: string, minor?: boolean): Narration => ({ tone, text, minor });

/** A valid result can still be unwelcome: one that leads to an earlier agent's step sends the work back. */
function toneOf({ frame, receipt, to }: EntryOf<'step.passed'>, state: RunState): Narration['tone'] {
  if (to === FAILED) return 'bad';
  const isRouting = !receipt.agent && !receipt.artifact && receipt.outcome !== PLAIN_OUTCOME && to !== DONE;
  if (isRouting) return 'plain';
  const { history, receipts } = (state.frames.get(frame) as Frame).scope;
  const steps = history.map((name) => name.split('.')[0]);
  return receipts.get(to)?.agent && steps.slice(0, steps.indexOf(receipt.step)).includes(to) ? 'back' : 'good';
}

export function narrate(entry: Entry, state: RunState): Narration | undefined {
  const at = (step?: string) => ('frame' in entry && entry.frame ? placeIn(state, entry.frame, step) : '');
  switch (entry.type) {
    case 'run.started':
      return say('plain', `Run ${entry.run}: ${entry.workflow} on ${entry.base.branch}, building ${entry.branch}`);
    case 'run.parked':
      return say('bad', `Parked. ${entry.reason}`, true);
    case 'run.resumed':
      return say('plain', 'Resumed', true);
    case 'run.repinned':
      return say('plain', `Repinned. Changed: ${entry.changed.join(', ')}`);
    case 'run.measured': {
      const { failing, tests } = entry;
      if (failing.length === 0) return say('good', `The base is green: ${describeCounts(tests)}`);
      const rule = 'Nothing lands until they pass, or are in known_failures.';
      return say('back', `The base is red. These already fail: ${firstFew(failing.map((id) => ({ id })))}\n${rule}`);
    }
    case 'step.overridden':
      return say('back', `${at()}: overridden by the operator: ${entry.override.why}`);
    case 'run.aborted':
      return say('bad', `Aborted${entry.why ? `: ${entry.why}` : ''}`, true);
    case 'run.delivered':
      return say('good', `Delivered to ${state.start.base.branch} as ${entry.commit.slice(0, 12)}`, true);
    case 'frame.opened': {
      const item = entry.item && state.tasks.get(entry.frame)?.item;
      return item ? say('plain', `${item.id} ${item.title}`) : undefined;
    }
    case 'step.called': {
      const { agent } = entry.product;
      const attempt = state.frames.get(entry.frame)?.attempt?.number;
      if (!agent) return say('plain', `${at()}: asked the operator`, true);
      const stamps = [agent.standsInFor && `in place of ${agent.standsInFor}`, agent.sameFamily && 'same-family'];
      const note = stamps.some(Boolean) ? ` (${stamps.filter(Boolean).join(', ')})` : '';
      return say('plain', `${at()}: attempt ${attempt}, by ${agent.name}${note}`);
    }
    case 'step.spent':
      return say('plain', `${at()}: cost ${describeSpending(withCall(NOTHING_SPENT, entry.usage))}`, true);
    case 'step.deferred':
      return say('back', `${at()}: ${describeDeferral(entry)}`);
    case 'step.worked': {
      const { agent, cache } = entry.product;
      return cache?.hit
        ? say('plain', `${at()}: ${agent?.name} has reviewed this very change, so it is not called`)
        : undefined;
    }
    case 'step.tried': {
      const proofs = Object.entries(entry.proofs).map((pair) => pair.join(' '));
      return say('plain', `${at()}: findings: ${proofs.join(', ')}`, true);
    }
    case 'step.asked':
      return say('plain', `${at()}: a gate asked the operator`, true);
    case 'step.ruled':
      return say('plain', `${at()}: the operator answered "${entry.decision}"`, true);
    case 'step.dismissed':
      return say(
        'plain',
        `${at()}: the operator dismissed ${[...new Set(entry.findings.map(({ id }) => id))].join(', ')}`,
      );
    case 'step.verified': {
      const { problems, tests } = entry.verification;
      const result = problems.length > 0 ? problems.join('; ') : `green, with ${plural(tests.passed, 'test')} passing`;
      return say(problems.length > 0 ? 'bad' : 'good', `${at()}: checks: ${result}`, true);
    }
    case 'step.refused':
      return say('bad', `${at()}: refused by ${entry.gate}. ${entry.summary}`);
    case 'step.passed': {
      const { step, outcome, agent, artifact, depends } = entry.receipt;
      const ranScripts = Object.keys(depends).some((part) => part.startsWith('gates/'));
      // A caller only repeats what its child has just said.
      if (entry.note && !ranScripts) return undefined;
      const isNews = agent || artifact || (ranScripts && (entry.note || outcome === PLAIN_OUTCOME));
      const note = entry.reused
        ? ' (its receipt is still fresh)'
        : entry.note && ` ${entry.note.includes('\n') ? '\n' : '— '}${entry.note}`;
      return say(toneOf(entry, state), `${at(step)}: ${outcome}${note ?? ''}`, !isNews);
    }
    case 'step.rewound':
      return say('back', `Back to ${at()}, as ${entry.why}`);
    case 'code.edited':
      return say('bad', `${at()}: the workspace was edited after it passed`);
    default:
      return undefined;
  }
}
