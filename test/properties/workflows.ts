import fc from 'fast-check';
import { FILES } from '../workflow/executor.ts';
import { listOf, maybe, oneOf } from './support.ts';

const IDS = ['a', 'étape', 'constructor', '検査', 'toString'];
const ARTIFACTS = ['notes', 'tasks'];

/** Each kind of step, and the outcomes that its `next` must route. */
const KINDS = [
  [{ gate: 'ok' }, ['passed']],
  [{ gate: ['ok', 'pick'] }, ['yes', 'no']],
  [{ persona: 'forge', edits: '**', gate: 'ok' }, ['passed']],
  [{ persona: 'crucible', writes: 'notes', gate: 'pick' }, ['yes', 'no']],
  [{ persona: 'architect', writes: 'tasks', gate: 'ok' }, ['passed']],
  [{ approve: 'Go on?' }, ['approve', 'reject']],
  [{ call: 'inner' }, ['done', 'failed']],
  [{ each: 'tasks', call: 'inner' }, ['done', 'failed']],
];

const seldom = (arbitrary) => fc.oneof({ weight: 4, arbitrary: fc.constant(undefined) }, arbitrary);
const sketch = fc.record({
  kind: oneOf(...KINDS),
  targets: fc.tuple(
    maybe(fc.nat(20)).map((to) => (to !== undefined && to < 5 ? to : 'onward')),
    fc.nat(6),
  ),
  reads: seldom(oneOf('goal', ...ARTIFACTS)),
  requires: seldom(fc.nat()),
  max: seldom(fc.integer({ min: 1, max: 3 })),
});

function stepsOf(sketches) {
  const targets = [...IDS.slice(0, sketches.length), '$done', '$failed'];
  return Object.fromEntries(
    sketches.map(({ kind: [keys, outcomes], targets: picks, reads, requires, max }, at) => {
      const to = (pick) => targets[pick === 'onward' ? at + 1 : pick % targets.length];
      const earlier = requires % at;
      const receipt = earlier >= 0 ? `${IDS[earlier]}.${sketches[earlier].kind[1][0]}` : undefined;
      const next = Object.fromEntries(outcomes.map((outcome, index) => [outcome, to(picks[index])]));
      return [IDS[at], { ...keys, reads, requires: receipt, max, next }];
    }),
  );
}

const leaf = sketch.filter(({ kind: [keys] }) => !keys.call);

/** The workflow "w" and the one that it may call. Many are unsound. */
export const workflows = fc.tuple(listOf(sketch, 4, 1), listOf(leaf, 2, 1)).map(([outer, inner]) => [
  { name: 'w', steps: stepsOf(outer) },
  { name: 'inner', inputs: [], steps: stepsOf(inner) },
]);

export const filesOf = (all, write) => ({
  ...FILES,
  ...Object.fromEntries(all.map((one) => [`workflows/${one.name}.yaml`, write(one)])),
});
