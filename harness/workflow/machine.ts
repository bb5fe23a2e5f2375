import { type AnyStateMachine, createMachine, initialTransition, transition } from 'xstate';
import { DONE, FAILED, type Flow } from './flow.ts';

/** The event that returns to a step whose receipt has gone stale. */
export const rewindTo = (step: string) => `rewind:${step}`;

export const receiptStep = (receipt: string) => receipt.slice(0, receipt.indexOf('.'));

const machines = new WeakMap<Flow, AnyStateMachine>();

/** A state for each step, and an event for each outcome. A child workflow has a machine of its own. */
export function machineOf(flow: Flow): AnyStateMachine {
  const machine = machines.get(flow) ?? compile(flow);
  machines.set(flow, machine);
  return machine;
}

function compile(flow: Flow): AnyStateMachine {
  const builders = [...flow.steps.values()].filter(({ edits }) => edits.length > 0).map(({ id }) => id);
  const states = [...flow.steps.values()].map(({ id, routes, requires }) => {
    const rewinds = requires.flatMap((name) => [receiptStep(name), ...builders]).map((step) => [rewindTo(step), step]);
    return [id, { on: { ...routes, ...Object.fromEntries(rewinds) } }];
  });
  const ends = [DONE, FAILED].map((end) => [end, { type: 'final' }]);
  return createMachine({ id: flow.name, initial: flow.first, states: Object.fromEntries([...states, ...ends]) });
}

export const firstStep = (flow: Flow): string => initialTransition(machineOf(flow))[0].value as string;

/** Where the machine goes from `step` on `event`. */
export function stepAfter(flow: Flow, step: string, event: string): string {
  const machine = machineOf(flow);
  const here = machine.resolveState({ value: step, context: {} });
  if (!here.can({ type: event })) throw new Error(`Step "${step}" of ${flow.name} has no route for "${event}".`);
  return transition(machine, here, { type: event })[0].value as string;
}

export interface Edge {
  from: string;
  outcome: string;
  to: string;
}

const edges = new WeakMap<Flow, Edge[]>();

/** The machine's transitions on outcomes. */
export function edgesOf(flow: Flow): Edge[] {
  const found =
    edges.get(flow) ??
    Object.values(machineOf(flow).states).flatMap((state) =>
      [...state.transitions.values()]
        .flat()
        .filter(({ eventType }) => !eventType.startsWith(rewindTo('')))
        .map(({ eventType, target }) => ({ from: state.key, outcome: eventType, to: target?.[0]?.key as string })),
    );
  edges.set(flow, found);
  return found;
}
