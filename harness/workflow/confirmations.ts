import { type Flow, isEnd, REJECTION, type Step } from './flow.ts';

/** The same workflow with an operator's decision after every agent's step. A rejection returns to that step. */
export function withConfirmations(flow: Flow): Flow {
  const steps = [...flow.steps.values()].flatMap((step): Step[] => {
    if (step.child) return [{ ...step, child: withConfirmations(step.child) }];
    if (step.kind !== 'persona') return [step];
    const routes = { ...step.routes };
    const added = Object.entries(step.routes)
      .filter(([, to]) => !isEnd(to) && flow.steps.get(to)?.kind !== 'approve')
      .map(([outcome, to]) => {
        const confirmation = confirmationOf(step, outcome, to);
        routes[outcome] = confirmation.id;
        return confirmation;
      });
    return [{ ...step, routes, feedback: [...new Set([...step.feedback, REJECTION])] }, ...added];
  });
  return { ...flow, steps: new Map(steps.map((step) => [step.id, step])) };
}

function confirmationOf({ id, key, writes, edits, locate }: Step, outcome: string, to: string): Step {
  const routes = { approve: to, reject: id };
  return {
    // No step that a user writes can have ":" in its name.
    id: `${id}:${outcome}`,
    key: `${key}:${outcome}`,
    kind: 'approve',
    approve: `Accept the ${id} step's result (${outcome}) and go on?`,
    reads: [...(edits.length > 0 ? ['diff', 'evidence'] : []), ...(writes ? [writes] : [])],
    feedback: [],
    edits: [],
    gate: [],
    with: {},
    requires: [],
    next: routes,
    routes,
    locate,
  };
}
