import { DONE, FAILED, type Flow, PLAIN_OUTCOME, type Step } from './flow.ts';
import { edgesOf } from './machine.ts';

function summaryOf(step: Step): string {
  const parts = {
    each: step.each,
    persona: step.persona,
    run: step.run,
    approve: step.approve?.trim().replace(/\s+/g, ' '),
    call: step.call,
    gates: step.gate.join(', '),
    requires: step.requires.join(', '),
  };
  const shown = Object.entries(parts).flatMap(([key, value]) => (value ? `${key}: ${value}` : []));
  return shown.join('; ') || 'steps';
}

export function drawText(flow: Flow, indent = ''): string {
  const edges = edgesOf(flow);
  return [...flow.steps.values()]
    .flatMap((step) => [
      `${indent}${step.id}  (${summaryOf(step)})`,
      ...(step.child ? [drawText(step.child, `${indent}  │ `)] : []),
      ...edges.filter(({ from }) => from === step.id).map(({ outcome, to }) => `${indent}  ${outcome} → ${to}`),
    ])
    .join('\n');
}

export const drawMermaid = (flow: Flow): string => ['stateDiagram-v2', ...mermaidStates(flow, 's', '  ')].join('\n');

function mermaidStates(flow: Flow, prefix: string, indent: string): string[] {
  const edges = edgesOf(flow);
  // Mermaid has one kind of end, so failure is drawn as a state.
  const ids = [...flow.steps.keys(), ...(edges.some(({ to }) => to === FAILED) ? [FAILED] : [])];
  const node = (step: string) => (step === DONE ? '[*]' : `${prefix}_${ids.indexOf(step)}`);
  const states = ids.flatMap((id) => {
    const child = flow.steps.get(id)?.child;
    const state = `${indent}state "${id}" as ${node(id)}`;
    return child ? [`${state} {`, ...mermaidStates(child, node(id), `${indent}  `), `${indent}}`] : [state];
  });
  const arrows = edges.map(
    ({ from, outcome, to }) =>
      `${indent}${node(from)} --> ${node(to)}${outcome === PLAIN_OUTCOME ? '' : `: ${outcome}`}`,
  );
  return [...states, `${indent}[*] --> ${node(flow.first)}`, ...arrows];
}
