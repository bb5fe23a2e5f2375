import { requireFlow } from '../engine/line/bundle.ts';
import { drawMermaid, drawText } from '../workflow/draw.ts';
import type { Flow } from '../workflow/flow.ts';
import { type Edge, edgesOf } from '../workflow/machine.ts';
import { flag, inLine, operation, optionalText } from './operation.ts';
import { sourcesAt } from './sources.ts';
import { DEFAULT_WORKFLOW } from './start/plan.ts';

interface Graph {
  steps: { id: string; kind: string; gates: string[]; child?: Graph }[];
  edges: Edge[];
}

const graphOf = (flow: Flow): Graph => ({
  steps: [...flow.steps.values()].map(({ id, kind, gate, child }) => ({
    id,
    kind,
    gates: gate,
    child: child && graphOf(child),
  })),
  edges: edgesOf(flow),
});

export default operation({ ...inLine, name: optionalText, workflow: optionalText, mermaid: flag }, (input, { cwd }) => {
  const flow = requireFlow(sourcesAt(cwd, input.line), input.name ?? input.workflow ?? DEFAULT_WORKFLOW);
  return { workflow: flow.name, ...graphOf(flow), drawing: input.mermaid ? drawMermaid(flow) : drawText(flow) };
});
