import { DECISIONS, DONE, endings, FAILED, isStatus, PLAIN_OUTCOME, type Step } from './flow.ts';
import { suggest } from './nearest.ts';
import type { Problem } from './problem.ts';
import { withKeysSpelled } from './spelling.ts';

type Unrouted = Omit<Step, 'routes'>;

interface Outcomes {
  /** Each needs a route, unless `fallback` has one. */
  required: string[];
  optional: string[];
  /** The outcome that a plain `next: STEP` stands for, if there is just one. */
  plain?: string;
  fallback?: string;
  /** The outcome that fails the workflow unless it is routed. */
  failing?: string;
}

function outcomesOf(step: Unrouted, gateOutcomes: string[]): Outcomes {
  if (step.kind === 'approve')
    return { required: ['approve'], optional: [...DECISIONS], plain: 'approve', failing: 'reject' };
  const byGate = {
    required: gateOutcomes,
    optional: [],
    plain: gateOutcomes.length === 1 ? gateOutcomes[0] : undefined,
  };
  if (step.kind !== 'call' && step.kind !== 'each') return byGate;
  const failures = ['failed', ...(step.kind === 'call' && step.child ? endings(step.child, FAILED) : [])];
  if (step.gate.length > 0) return { ...byGate, optional: failures, failing: 'failed' };
  const whole = { optional: ['done', 'failed'], plain: 'done', fallback: 'done', failing: 'failed' };
  if (step.kind === 'each' || !step.child) return { ...whole, required: ['done'] };
  return {
    ...whole,
    required: endings(step.child, DONE),
    optional: ['done', ...failures],
  };
}

/** Spells a step's `next` out as a route for every outcome that it can have. */
export function routesOf(step: Unrouted, gateOutcomes: string[], problems: Problem[]): Step['routes'] {
  const { required, optional, plain, fallback, failing } = outcomesOf(step, gateOutcomes);
  const report = (path: string[], message: string) => problems.push(step.locate(['next', ...path], message, 'key'));
  const possible = new Set([...required, ...optional]);
  const given =
    typeof step.next === 'string' ? (plain ? { [plain]: step.next } : {}) : withKeysSpelled(step.next, [...possible]);
  const before = problems.length;

  for (const outcome of Object.keys(given)) {
    if (!possible.has(outcome)) {
      const undeclared = gateOutcomes[0] === PLAIN_OUTCOME && required === gateOutcomes;
      const hint = undeclared ? `Declare it in the last gate: "# outcomes: ${Object.keys(given).join(' ')}".` : '';
      report([outcome], `Step "${step.id}" never has the outcome "${outcome}". ${hint || suggest(outcome, possible)}`);
    } else if (
      step.child &&
      !isStatus(outcome) &&
      required.includes(outcome) &&
      endings(step.child, FAILED).includes(outcome)
    ) {
      report([outcome], `"${outcome}" ends ${step.child.name} both well and badly. Route "done" and "failed" instead.`);
    }
  }
  const isRouted = (outcome = '') => Object.hasOwn(given, outcome);
  const unhandled = [...new Set(required)].filter((outcome) => !isRouted(outcome) && !isRouted(fallback));
  // A misspelt outcome also leaves the right one unhandled, which needs no message of its own.
  if (unhandled.length > 0 && problems.length === before) {
    const names = `the outcome${unhandled.length > 1 ? 's' : ''} ${unhandled.map((one) => `"${one}"`).join(', ')}`;
    const routes = unhandled.map((outcome) => `${outcome}: STEP`).join(', ');
    report([], `Step "${step.id}" does not handle ${names}. Give "next" a map with "${routes}".`);
  }
  return failing ? { ...given, [failing]: given[failing] ?? FAILED } : given;
}
