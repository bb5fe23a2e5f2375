import fc from 'fast-check';
import { describe, expect } from 'vitest';
import { stringify } from 'yaml';
import { asStored, canonicalJson } from '../../harness/ledger/canonical.ts';
import { decide } from '../../harness/workflow/decide.ts';
import { DERIVED_INPUTS } from '../../harness/workflow/flow.ts';
import { apply, fold } from '../../harness/workflow/fold.ts';
import { lintWorkflow } from '../../harness/workflow/lint.ts';
import { artifactIn, isOver, landedTasks } from '../../harness/workflow/state.ts';
import { Executor, flowOf, item } from '../workflow/executor.ts';
import { holds, listOf, oneOf } from './support.ts';
import { filesOf, workflows } from './workflows.ts';

/** A failure prints a workflow as it was written, and not all that it compiles to. */
const shownAs = (flow, source) => flow && Object.assign(flow, { [fc.toStringMethod]: () => JSON.stringify(source) });
const builtIn = oneOf(
  ...['piv-standard', 'piv-standard', 'piv-hotfix'].map((name) => shownAs(flowOf(undefined, name), name)),
);
const generated = workflows.map((all) => shownAs(lintWorkflow(filesOf(all, stringify), 'w').flow, all)).filter(Boolean);

/** All that the world decides: the tasks, the caps, and what each gate and the operator say. */
const world = fc.record({
  needs: listOf(listOf(fc.nat(2), 2), 3, 1),
  jobs: fc.integer({ min: 1, max: 3 }),
  attempts: fc.integer({ min: 1, max: 4 }),
  choices: listOf(fc.nat(15), 60),
});

const ONWARD = ['build', 'land', 'approve'];

function executorOf(flow, { needs, jobs, attempts, choices }, Kind = Executor) {
  const items = needs.map((ids, at) => item(`T${at}`, { needs: ids.filter((id) => id < at).map((id) => `T${id}`) }));
  const left = [...choices];
  function outcomeOf(step) {
    const outcomes = Object.keys(step.routes);
    const choice = left.shift() ?? 15;
    // A commit that has been made is on the branch, so its gate cannot refuse.
    if (choice === 0 && step.kind !== 'approve' && step.run !== 'commit') return undefined;
    return choice < 6
      ? outcomes[choice % outcomes.length]
      : (outcomes.find((one) => ONWARD.includes(one)) ?? outcomes[0]);
  }
  return new Kind(flow, { items, jobs, outcomeOf, budget: { attempts } });
}

const stored = (entries) => entries.map((entry) => JSON.parse(canonicalJson(asStored(entry))));

/** A process that dies after every entry, and whose successor knows only the ledger. */
class Forgetful extends Executor {
  append(event) {
    super.append(event);
    this.state = fold(this.entries);
  }
}

describe.each([
  ['a built-in workflow', builtIn, 30],
  ['any workflow that lint accepts', generated, 40],
])('a run of %s', (_, flows, runs) => {
  holds(
    'folds to the same state from any prefix, and from its stored form',
    [flows, world, fc.nat()],
    (flow, given, place) => {
      const executor = executorOf(flow, given);
      executor.run();
      const entries = stored(executor.entries);
      const cut = 1 + (place % entries.length);
      const state = fold(entries.slice(0, cut));
      for (const entry of entries.slice(cut)) apply(state, entry);
      expect(state).toEqual(executor.state);
      expect(entries).toEqual(stored(executor.entries));
    },
    runs,
  );

  holds(
    'does the same whether or not it is resumed after every entry',
    [flows, world],
    (flow, given) => {
      const [steady, forgetful] = [Executor, Forgetful].map((Kind) => executorOf(flow, given, Kind));
      for (const executor of [steady, forgetful]) executor.run();
      expect(forgetful.entries).toEqual(steady.entries);
    },
    runs,
  );

  holds(
    'keeps within its caps, has each input that it reads, and ends or parks',
    [flows, world],
    (flow, given) => {
      const executor = executorOf(flow, given);
      const { state } = executor;
      executor.run(({ do: doing, frame, event }, step) => {
        const running = [...state.frames.values()];
        expect([...state.tasks.values()].filter((task) => task.frame && !task.frame.end).length).toBeLessThanOrEqual(
          given.jobs,
        );
        expect(running.filter(({ attempt }) => attempt?.lock).length).toBeLessThanOrEqual(1);
        if (doing !== 'enter') return false;
        expect(event.attempt).toBeLessThanOrEqual(
          Math.min(step.max ?? 100, step.persona || step.run ? given.attempts : 100),
        );
        expect(step.reads.filter((name) => !DERIVED_INPUTS.includes(name) && !artifactIn(frame.scope, name))).toEqual(
          [],
        );
        return false;
      });
      expect(isOver(state) || state.parked?.cause === 'attempts').toBe(true);
      expect(decide(state, executor.rules)).toEqual([]);
    },
    runs,
  );
});

holds(
  'a task lands once, after those it needs, and only as the very code that its reviewers passed',
  [builtIn, world],
  (flow, given) => {
    const executor = executorOf(flow, given);
    executor.run();
    const built = new Map();
    const passed = new Map();
    const landed = [];
    for (const { type, frame = '', candidate, receipt } of executor.entries) {
      const id = frame.match(/\[(\w+)\]/)?.[1];
      if (candidate) built.set(id, candidate.tree);
      if (receipt) passed.set(`${id} ${receipt.step}`, `${receipt.outcome} ${receipt.tree}`);
      if (type !== 'code.landed') continue;
      const tree = built.get(id);
      expect(['forge', 'crucible', 'merge'].map((step) => passed.get(`${id} ${step}`))).toEqual(
        ['submitted', 'cleared', 'verified'].map((outcome) => `${outcome} ${tree}`),
      );
      if (!frame.includes('hotfix') && flow.name === 'piv-standard')
        expect(passed.get(`${id} skeptic`)).toBe(`satisfied ${tree}`);
      expect(landed).toEqual(expect.arrayContaining(executor.items.find((one) => one.id === id).needs));
      landed.push(id);
    }
    expect(landedTasks(executor.state).sort()).toEqual([...new Set(landed)].sort());
    expect(new Set(landed).size).toBe(landed.length);
    if (executor.state.root.end?.status === 'done') expect(landed.length).toBe(executor.items.length);
  },
);
