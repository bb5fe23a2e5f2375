import { describe, expect, test } from 'vitest';
import { getSimplePaths } from 'xstate/graph';
import { withConfirmations } from '../../harness/workflow/confirmations.ts';
import { DONE, isEnd, stepsWithin, workflowFile } from '../../harness/workflow/flow.ts';
import { edgesOf, machineOf } from '../../harness/workflow/machine.ts';
import { namesIn } from '../../harness/workflow/resolve.ts';
import { Executor, FILES, flowOf } from './executor.ts';

const BUILT_IN = namesIn(FILES, workflowFile);

/** Every simple path to an end, as its edges. Rewinds are the engine's moves, and are tested below. */
function simplePaths(flow) {
  const events = ({ value }) => Object.keys(flow.steps.get(value)?.routes ?? {}).map((type) => ({ type }));
  const serializeState = ({ value }) => value;
  return getSimplePaths(machineOf(flow), { events, serializeState, toState: ({ status }) => status === 'done' }).map(
    ({ steps }) =>
      steps
        .slice(1)
        .map(({ event, state }, at) => ({ from: steps[at].state.value, outcome: event.type, to: state.value })),
  );
}

/** Those paths, and for each edge that leads back, every way to reach it followed by every way on from there. */
function pathsOf(flow) {
  const simple = simplePaths(flow);
  const distinct = (paths) => [...new Map(paths.map((path) => [JSON.stringify(path), path])).values()];
  const cut = (step, part) =>
    distinct(
      simple.flatMap((path) => {
        const at = path.findIndex(({ from }) => from === step);
        return at < 0 ? [] : [part(path, at)];
      }),
    );
  // A step may lie only on a loop, such as the confirmation of a veto.
  const before = (step) => {
    const found = cut(step, (path, at) => path.slice(0, at));
    const edge = edgesOf(flow).find(({ to }) => to === step);
    return found.length > 0 ? found : before(edge.from).map((path) => [...path, edge]);
  };
  const after = (step) => {
    const found = cut(step, (path, at) => path.slice(at));
    const edge = edgesOf(flow).find(({ from }) => from === step);
    return found.length > 0 ? found : after(edge.to).map((path) => [edge, ...path]);
  };
  const walked = new Set(simple.flat().map((edge) => JSON.stringify(edge)));
  const loops = edgesOf(flow)
    .filter((edge) => !walked.has(JSON.stringify(edge)))
    .flatMap((edge) => before(edge.from).flatMap((head) => after(edge.to).map((tail) => [...head, edge, ...tail])));
  return [...simple, ...loops];
}

const walks = new Map();

/** Each path as moves, with those of child workflows spelt out before the move that they cause. */
function walksOf(flow) {
  if (!walks.has(flow)) {
    const taken = new Set();
    const expand = (path) => {
      const choices = path.map((edge) => {
        const ways = waysOf(flow.steps.get(edge.from), edge);
        // Every way through a child is taken once; after that the first stands for them all.
        const isNew = !taken.has(`${edge.from}.${edge.outcome}`);
        taken.add(`${edge.from}.${edge.outcome}`);
        return isNew ? ways : ways.slice(0, 1);
      });
      const count = Math.max(...choices.map((ways) => ways.length));
      return Array.from({ length: count }, (_, at) => choices.flatMap((ways) => ways[at] ?? ways[0]));
    };
    walks.set(flow, pathsOf(flow).flatMap(expand));
  }
  return walks.get(flow);
}

function waysOf(step, { outcome, to }) {
  const move = { key: step.key, outcome, to, isPlayed: !step.child };
  if (!step.child) return [[move]];
  const outcomeOf = (last) => {
    if (step.kind === 'call' && Object.hasOwn(step.routes, last.outcome)) return last.outcome;
    return last.to === DONE ? 'done' : 'failed';
  };
  const ways = walksOf(step.child).filter((walk) => outcomeOf(walk.at(-1)) === outcome);
  // Where every ending has a route of its own, only a refusal is left to fail the child.
  const refused = [{ key: step.child.steps.get(step.child.first).key, isPlayed: true }];
  return (ways.length > 0 ? ways : [refused]).map((walk) => [...walk, move]);
}

/** Has the gates and the operator answer with `moves`, and then as `afterwards` says. */
function play(flow, moves, afterwards = undefined) {
  const script = moves.filter(({ isPlayed }) => isPlayed);
  const outcomeOf = (step) => {
    if (script.length === 0 && afterwards) return afterwards(step);
    const move = script.shift();
    if (move?.key !== step.key) throw new Error(`Expected ${move?.key}, but came to ${step.key}: ${run.passes()}`);
    return move.outcome;
  };
  const run = new Executor(flow, { outcomeOf });
  run.run();
  return run;
}

/** What passed on each landed tree between its building and its landing, read from the entries alone. */
function landings({ entries }) {
  let tree = '';
  let passed = [];
  return entries.flatMap(({ type, candidate, receipt }) => {
    if (candidate) [tree, passed] = [candidate.tree, []];
    if (receipt?.tree === tree) passed = [...passed.filter(({ step }) => step !== receipt.step), receipt];
    return type === 'code.landed' ? [passed.map(({ step, outcome }) => `${step}.${outcome}`)] : [];
  });
}

function expectSafeLandings(run, name) {
  const isShort = name !== 'piv-standard' || run.passes().includes('route-task.hotfix');
  const reviews = name === 'land' ? [] : ['crucible.cleared', ...(isShort ? [] : ['skeptic.satisfied'])];
  for (const passed of landings(run)) {
    expect(passed).toEqual(expect.arrayContaining([...reviews, 'admit.ready', 'merge.verified']));
    expect(passed.filter((receipt) => /\.(rejected|vetoed|issues|conditional)$/.test(receipt))).toEqual([]);
  }
}

const MODES = [
  ['as written', (flow) => flow],
  ['with confirmations', withConfirmations],
];

describe.each(BUILT_IN.flatMap((name) => MODES.map(([mode, adapt]) => [name, mode, adapt(flowOf('', name))])))(
  '%s, %s',
  (name, _, flow) => {
    test('the walks take every transition, those of child workflows too', () => {
      const taken = walksOf(flow).flatMap((walk) =>
        walk.flatMap(({ key, outcome }) => (outcome ? `${key}.${outcome}` : [])),
      );
      const all = stepsWithin(flow).flatMap(({ key, routes }) =>
        Object.keys(routes).map((outcome) => `${key}.${outcome}`),
      );
      expect(new Set(taken)).toEqual(new Set(all));
    });

    test('each walk goes where the machine says, ends, and lands only what was reviewed', () => {
      for (const walk of walksOf(flow)) {
        const run = play(flow, walk);
        const went = run.of('step.passed').map(({ receipt, to }) => `${receipt.outcome} → ${to}`);
        expect(went).toEqual(walk.flatMap(({ outcome, to }) => (outcome ? `${outcome} → ${to}` : [])));
        expect(run.state.root.end.status).toBe(walk.at(-1).to === DONE ? 'done' : 'failed');
        const shouldLand = name !== 'audit-only' && walk.at(-1).to === DONE;
        expect(landings(run)).toHaveLength(shouldLand ? 1 : 0);
        expectSafeLandings(run, name);
      }
    });

    test('a step whose gate always refuses never passes, and the run stops there', () => {
      for (const step of stepsWithin(flow).filter(({ kind }) => ['gate', 'persona', 'run'].includes(kind))) {
        const walk = walksOf(flow).find((moves) => moves.some(({ key }) => key === step.key));
        const head = walk.slice(
          0,
          walk.findIndex(({ key }) => key === step.key),
        );
        const run = play(flow, head, ({ key, routes }) => (key === step.key ? undefined : Object.keys(routes)[0]));
        expect(run.of('step.refused'), step.key).toHaveLength(step.kind === 'gate' ? 1 : 5);
        expect(run.state.parked?.cause ?? run.state.root.end.status).toBe(step.kind === 'gate' ? 'failed' : 'attempts');
      }
    });
  },
);

describe.each(
  ['piv-standard', 'piv-hotfix'].flatMap((name) => MODES.map(([mode, adapt]) => [name, mode, adapt(flowOf('', name))])),
)('%s, %s', (name, _, flow) => {
  test('code edited before any step is reviewed again before it lands', () => {
    let edits = 0;
    for (; ; edits++) {
      const run = new Executor(flow);
      let seen = 0;
      const isNext = ({ frame, do: what }) =>
        what === 'enter' && frame.scope.receipts.has('forge') && !frame.scope.landed && seen++ === edits;
      const { frame } = run.run(isNext) ?? {};
      if (!frame) break;
      const candidate = run.newCode(frame.scope.candidate.fork);
      run.append({ type: 'code.edited', frame: frame.id, candidate });
      run.run();
      expect(run.of('code.landed').map(({ tree }) => tree)).toEqual([candidate.tree]);
      expectSafeLandings(run, name);
    }
    expect(edits).toBeGreaterThan(3);
  });

  test("an edit found on the way to landing meets the builder's gates too, with no second call to the builder", () => {
    const run = new Executor(flow);
    const { frame } = run.run((_action, step) => step.call === 'land');
    run.append({ type: 'code.edited', frame: frame.id, candidate: run.newCode('base') });
    run.run();
    expect(landings(run)).toEqual([expect.arrayContaining(['forge.submitted'])]);
    expect(run.of('step.worked').filter(({ candidate }) => candidate)).toHaveLength(1);
  });
});

test('confirmations follow each outcome of an agent that goes on, and a rejection returns to that agent', () => {
  const steps = stepsWithin(withConfirmations(flowOf('', 'piv-standard')));
  const byKey = new Map(steps.map((step) => [step.key, step]));
  for (const { id, key, routes, feedback } of steps.filter(({ kind }) => kind === 'persona')) {
    expect(feedback).toContain('rejection');
    for (const [outcome] of Object.entries(routes).filter(([, to]) => !isEnd(to))) {
      expect(byKey.get(`${key}:${outcome}`)).toMatchObject({ kind: 'approve', routes: { reject: id } });
    }
  }
});
