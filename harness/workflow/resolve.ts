import {
  actionFile,
  type Files,
  type Flow,
  gateFile,
  gateHeader,
  gateOutcomes,
  isEnd,
  namesIn,
  PLAIN_OUTCOME,
  protocolFile,
  type Step,
  type StepKind,
  workflowFile,
} from './flow.ts';
import { suggest } from './nearest.ts';
import type { Problem } from './problem.ts';
import { respellFlow, respellStep } from './respell.ts';
import { routesOf } from './routes.ts';
import { type StepSource, type StepsSource, workflowSchema } from './schema.ts';
import { folded } from './spelling.ts';
import { shapeProblems } from './step-shape.ts';
import { type Locate, type Path, readYaml } from './yaml-source.ts';

export { type Files, namesIn };

/** Both count the workflows that are called, once for each call. */
const MOST_STEPS = 1000;
const MOST_LEVELS = 20;

function kindOf(source: StepSource): StepKind {
  if (source.each) return 'each';
  if (source.call || source.steps) return 'call';
  return (['persona', 'run', 'approve'] as const).find((worker) => source[worker]) ?? 'gate';
}

/** Reads a workflow and those it calls, checking every name that they use. `flow` is sound only with no problems. */
export function resolveWorkflow(files: Files, root: string): { flow?: Flow; problems: Problem[] } {
  const problems: Problem[] = [];
  let stepCount = 0;

  function workflow(name: string, callers: string[]): Flow | undefined {
    if (stepCount > MOST_STEPS) return undefined;
    const file = workflowFile(name);
    const { value, problems: found, locate } = readYaml(file, files[file] ?? '', workflowSchema);
    problems.push(...found);
    if (!value) return undefined;
    if (folded(value.name) !== folded(name))
      problems.push(locate(['name'], `"name" must match the file's name, "${name}".`));
    const flow = steps(name, value.steps, locate, [...callers, name]);
    return flow && { ...flow, inputs: value.inputs };
  }

  function steps(name: string, sources: StepsSource, locate: Locate, callers: string[]): Flow | undefined {
    const ids = Object.keys(sources);
    stepCount += ids.length;
    if (stepCount > MOST_STEPS || callers.length > MOST_LEVELS) {
      const excess =
        stepCount > MOST_STEPS ? `has more than ${MOST_STEPS} steps` : `goes more than ${MOST_LEVELS} workflows deep`;
      problems.push(locate(['steps'], `With those that it calls, ${root} ${excess}. Simplify it.`, 'key'));
      return undefined;
    }
    const resolved = Object.entries(sources).map(([id, source]) => {
      const within: Locate = (path, ...rest) => locate(['steps', id, ...path], ...rest);
      respellStep(source, files, ids);
      checkTargets(source, ids, within);
      return step(id, `${name}/${id}`, source, within, callers);
    });
    return { name, inputs: [], first: ids[0] as string, steps: new Map(resolved.map((one) => [one.id, one])) };
  }

  function step(id: string, key: string, source: StepSource, locate: Locate, callers: string[]): Step {
    const exists = (path: Path, what: string, name: string, fileOf: (name: string) => string) => {
      if (fileOf(name) in files) return true;
      const hint = suggest(name, namesIn(files, fileOf));
      problems.push(locate(path, `There is no ${what} "${name}" (${fileOf(name)}). ${hint}`));
      return false;
    };
    const { steps: inline, ...rest } = source;
    const before = problems.length;
    const kind = kindOf(source);
    problems.push(...shapeProblems(id, kind, source, locate));
    for (const [index, gate] of source.gate.entries()) {
      exists(['gate', index], 'gate', gate, gateFile);
      const [judged = source.writes] = gateHeader(files[gateFile(gate)] ?? '', 'artifact') ?? [];
      if (judged === source.writes) continue;
      problems.push(
        locate(['gate', index], `The gate "${gate}" judges its step's artifact, and needs "writes: ${judged}".`),
      );
    }
    if (source.persona) exists(['persona'], 'persona', source.persona, protocolFile);
    if (source.run) exists(['run'], 'action', source.run, actionFile);

    let child = inline && steps(key, inline, locate, callers);
    if (source.call && callers.includes(source.call)) {
      problems.push(locate(['call'], `Workflows cannot call in a circle: ${[...callers, source.call].join(' → ')}.`));
    } else if (source.call && exists(['call'], 'workflow', source.call, workflowFile)) {
      child = workflow(source.call, callers);
    }
    const unrouted = { ...rest, id, key, kind, child, locate };
    const last = source.gate.at(-1);
    const outcomes = last ? gateOutcomes(files[gateFile(last)] ?? '') : [PLAIN_OUTCOME];
    // What a broken step can end in is unknown, so its routes are not judged.
    return { ...unrouted, routes: routesOf(unrouted, outcomes, problems.length > before ? [] : problems) };
  }

  function checkTargets({ next }: StepSource, ids: string[], locate: Locate): void {
    for (const [outcome, target] of typeof next === 'string' ? [['', next] as const] : Object.entries(next)) {
      if (isEnd(target) || ids.includes(target)) continue;
      const hint = suggest(target, [...ids, '$done', '$failed']);
      problems.push(locate(['next', outcome], `There is no step "${target}". ${hint}`));
    }
  }

  const flow = workflow(root, []);
  if (flow) respellFlow(flow);
  return { flow, problems };
}
