import { DERIVED_INPUTS, DONE, type Flow, ITEM_INPUT, isEnd, REJECTION, type Step, stepsWithin } from './flow.ts';
import { type Edge, edgesOf, receiptStep } from './machine.ts';
import { suggest } from './nearest.ts';
import type { Problem } from './problem.ts';
import { type Files, resolveWorkflow } from './resolve.ts';

/** Checks a workflow and those it calls. `flow` is set only when there are no problems. */
export function lintWorkflow(files: Files, name: string): { flow?: Flow; problems: Problem[] } {
  const { flow, problems } = resolveWorkflow(files, name);
  if (!flow || problems.length > 0) return { problems };
  const given = [...DERIVED_INPUTS, ...flow.inputs];
  const written = stepsWithin(flow).flatMap((step) => step.writes ?? []);
  const found = lintFlow(flow, given, new Set([...given, ...written, REJECTION]));
  return found.length > 0 ? { problems: found } : { flow, problems: [] };
}

/** The shortest way from `start` to `goal`, along the edges that `allowed` accepts. */
function findPath(edges: Edge[], start: string, goal: (step: string) => boolean, allowed = (_edge: Edge) => true) {
  const paths = new Map([[start, [start]]]);
  for (const [step, path] of paths) {
    if (goal(step)) return path;
    for (const edge of edges) {
      if (edge.from === step && allowed(edge) && !paths.has(edge.to)) paths.set(edge.to, [...path, edge.to]);
    }
  }
  return undefined;
}

/** Every step that the edges lead to from `starts`, those included. */
function reach(edges: Pick<Edge, 'from' | 'to'>[], starts: string[]): Set<string> {
  const reached = new Set(starts);
  for (const step of reached) for (const edge of edges) if (edge.from === step) reached.add(edge.to);
  return reached;
}

/** Whether leaving `step` by `outcome` is sure to have written `artifact`. */
function writes(step: Step, outcome: string, artifact: string): boolean {
  if (step.kind === 'approve' && outcome === 'reject') return artifact === REJECTION;
  if (step.kind !== 'call' || !step.child) return step.writes === artifact;
  // A gate's refusal can fail a workflow at any step.
  if (outcome === 'failed') return false;
  const { child, routes } = step;
  const endsSo = (edge: Edge) =>
    Object.hasOwn(routes, edge.outcome) ? edge.outcome === outcome : outcome === 'done' && edge.to === DONE;
  return edgesOf(child)
    .filter((edge) => isEnd(edge.to) && endsSo(edge))
    .every(
      ({ from, outcome: last }) =>
        writes(child.steps.get(from) as Step, last, artifact) || !pathWithout(child, from, artifact),
    );
}

const pathWithout = (flow: Flow, goal: string, artifact: string) =>
  findPath(
    edgesOf(flow),
    flow.first,
    (step) => step === goal,
    (edge) => !writes(flow.steps.get(edge.from) as Step, edge.outcome, artifact),
  );

function lintFlow(flow: Flow, given: string[], known: Set<string>): Problem[] {
  const edges = edgesOf(flow);
  const reachable = reach(edges, [flow.first]);
  const backwards = edges.map(({ from, to }) => ({ from: to, to: from }));
  const ending = reach(backwards, edges.map(({ to }) => to).filter(isEnd));

  return [...flow.steps.values()].flatMap((step) => {
    const report = (message: string) => [step.locate([], `Step "${step.id}" ${message}`, 'key')];
    if (!reachable.has(step.id)) return report('is unreachable. Point a "next" at it, or remove it.');
    if (!ending.has(step.id)) return report('can never reach $done or $failed. Give its loop a way out.');
    const problems = [...inputProblems(flow, step, given, known), ...requiresProblems(flow, step)];
    if (!step.child) return problems;
    // A missing input of the child is reported at the call, and not again in the child's file.
    const own = [...step.child.inputs, ...(step.kind === 'each' ? [ITEM_INPUT] : [])];
    const inherited = [...known].filter((name) => given.includes(name) || !pathWithout(flow, step.id, name));
    return [...problems, ...lintFlow(step.child, [...inherited, ...own], new Set([...known, ...own]))];
  });
}

function inputProblems(flow: Flow, step: Step, given: string[], known: Set<string>): Problem[] {
  const passedOn = (step.child?.inputs ?? []).filter((name) => !(step.kind === 'each' && name === ITEM_INPUT));
  const wanted = [
    ...step.reads.map((name, index) => ({ name, at: ['reads', index], needed: true })),
    ...step.feedback.map((name, index) => ({ name, at: ['feedback', index], needed: false })),
    ...passedOn.map((name) => ({ name, at: ['call'], needed: true })),
    ...(step.each ? [{ name: step.each, at: ['each'], needed: true }] : []),
  ];
  return wanted.flatMap(({ name, at, needed }) => {
    if (!known.has(name)) {
      const hint = name === ITEM_INPUT ? 'It exists only inside an "each" step.' : suggest(name, known);
      return step.locate(at, `Step "${step.id}" is missing the input "${name}": nothing supplies it. ${hint}`);
    }
    const path = needed && !given.includes(name) && pathWithout(flow, step.id, name);
    if (!path) return [];
    const fix = 'Write it earlier, or make it optional by moving it to "feedback".';
    return step.locate(at, `Step "${step.id}" is missing the input "${name}" on the path ${path.join(' → ')}. ${fix}`);
  });
}

const changesCode = (step: Step): boolean =>
  step.edits.length > 0 || (step.child ? [...step.child.steps.values()].some(changesCode) : false);

/** A step, and those of the workflows it calls, which share its artifacts and receipts. Each task has its own. */
const sharingScope = (step: Step): Step[] =>
  step.kind === 'call' && step.child ? [step, ...[...step.child.steps.values()].flatMap(sharingScope)] : [step];

/** How passing `step` takes a receipt of `issuer` away, if it does. */
function spoils(step: Step, issuer: Step): string | undefined {
  if (step === issuer) return 'ends another way';
  if (changesCode(step)) return 'can change the code';
  const within = sharingScope(step);
  if (within.some(({ id }) => id === issuer.id)) return `has an inner step that is also named "${issuer.id}"`;
  const rewritten = within.find(({ writes }) => writes && [issuer.writes, ...issuer.reads].includes(writes));
  return rewritten && `can change "${rewritten.writes}"`;
}

function requiresProblems(flow: Flow, step: Step): Problem[] {
  const edges = edgesOf(flow);
  const receiptOf = (edge: Edge) => `${edge.from}.${edge.outcome}`;
  return step.requires.flatMap((receipt, index) => {
    const report = (message: string) => step.locate(['requires', index], message);
    if (!edges.some((edge) => receiptOf(edge) === receipt)) {
      return report(
        `No step of this workflow issues the receipt "${receipt}". ${suggest(receipt, edges.map(receiptOf))}`,
      );
    }
    // A path lacks the receipt if it never earns it after the start, or after a step that takes it away.
    const keepsLacking = (edge: Edge) => receiptOf(edge) !== receipt;
    const issuer = flow.steps.get(receiptStep(receipt)) as Step;
    const spoiling = edges.filter(keepsLacking).flatMap((edge) => {
      const how = spoils(flow.steps.get(edge.from) as Step, issuer);
      return how ? { ...edge, why: `: "${edge.from}" ${how}` } : [];
    });
    for (const { from, to, why } of [{ from: '', to: flow.first, why: '' }, ...spoiling]) {
      const path = findPath(edges, to, (id) => id === step.id, keepsLacking);
      if (!path) continue;
      const route = [from, ...path].filter(Boolean).join(' → ');
      return report(
        `Step "${step.id}" requires "${receipt}", but the path ${route} arrives without it${why}. Reroute that path.`,
      );
    }
    return [];
  });
}
