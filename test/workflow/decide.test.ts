import { describe, expect, test } from 'vitest';
import { decide } from '../../harness/workflow/decide.ts';
import { fold } from '../../harness/workflow/fold.ts';
import { staleness, unmet } from '../../harness/workflow/receipts.ts';
import { Executor, flowOf, item, workflow } from './executor.ts';

const STANDARD = flowOf('', 'piv-standard');
const HOTFIX = flowOf('', 'piv-hotfix');
const at = (what, id) => (action, step) => action.do === what && step.id === id;

/** piv-standard, stopped just before it does `what` at a step. */
function stoppedAt(what, id) {
  const run = new Executor(STANDARD);
  const { frame, event } = run.run(at(what, id));
  return { run, frame, event, scope: frame.scope };
}

describe('a receipt', () => {
  const recast =
    (field) =>
    ({ scope }) =>
      Object.assign(scope.candidate, { [field]: 'other' });
  const rewrite =
    (name) =>
    ({ scope }) =>
      scope.artifacts.set(name, { hash: 'other' });
  const repin =
    (part) =>
    ({ run }) =>
      run.repinned.add(part);
  const BRANCH = "the run's branch moved after it passed";

  test.each([
    ['crucible', 'the tree', recast('tree'), 'the code changed after it passed'],
    ['crucible', 'the fork point', recast('fork'), 'the change now starts from another commit'],
    ['crucible', 'an input', rewrite('briefing'), '"briefing" changed after it passed'],
    ['crucible', 'its task', rewrite('task'), '"task" changed after it passed'],
    ['crucible', 'its artifact', rewrite('verdict'), '"verdict" changed after it passed'],
    [
      'forge',
      "an input of the run's",
      ({ scope }) => rewrite('goal')({ scope: scope.parent }),
      '"goal" changed after it passed',
    ],
    [
      'crucible',
      'its first gate',
      repin('gates/crucible-pre-verdict.sh'),
      'gates/crucible-pre-verdict.sh changed after it passed',
    ],
    [
      'crucible',
      'its step',
      repin('step:piv-standard/build/crucible'),
      'step:piv-standard/build/crucible changed after it passed',
    ],
    ['merge', 'the branch', ({ run }) => Object.assign(run.state.trunk, { commit: 'other' }), BRANCH],
    ['merge', 'the merge', ({ scope }) => Object.assign(scope.merge, { tree: 'other' }), BRANCH],
    ['crucible', 'the branch', ({ run }) => Object.assign(run.state.trunk, { commit: 'other' }), undefined],
    ['crucible', 'the commit alone', recast('commit'), undefined],
    ['crucible', 'its feedback', rewrite('challenge'), undefined],
    ['crucible', "another step's gate", repin('gates/forge-pre-submit.sh'), undefined],
  ])('of %s, after a change to %s', (step, _, change, why) => {
    const stop = stoppedAt('enter', 'commit');
    const stale = () => staleness(stop.run.state, stop.run.rules, stop.scope, stop.scope.receipts.get(step));
    expect(stale()).toBeUndefined();
    change(stop);
    expect(stale()).toBe(why);
  });

  test('is bound to what its worker ran under', () => {
    const { run, frame, scope } = stoppedAt('judge', 'crucible');
    frame.attempt.product.depends = { 'agent:crucible': 'agent:crucible' };
    run.run(at('enter', 'skeptic'));
    expect(unmet(run.state, run.rules, scope, 'crucible.cleared')).toBeUndefined();
    run.repinned.add('agent:crucible');
    expect(unmet(run.state, run.rules, scope, 'crucible.cleared')).toContain('is stale: agent:crucible changed');
  });

  test.each(['crucible.vetoed', 'skeptic.satisfied'])('%s is not met by crucible.cleared', (name) => {
    const { run, scope } = stoppedAt('enter', 'skeptic');
    expect(unmet(run.state, run.rules, scope, name)).toBe(`${name} was not earned`);
  });

  test.each(['land', 'merge', 'commit'])(
    'that goes stale before %s is earned again, and fresh ones are reused',
    (step) => {
      const { run } = stoppedAt('enter', step);
      run.repinned.add('gates/crucible-pre-verdict.sh');
      run.run();
      const passesOf = (id) =>
        run
          .of('step.passed')
          .filter(({ receipt }) => receipt.step === id)
          .map(({ reused }) => Boolean(reused));
      expect(run.of('step.rewound')).toMatchObject([{ to: 'crucible' }]);
      expect(['forge', 'crucible', 'skeptic'].map(passesOf)).toEqual([[false], [false, false], [false, true]]);
      expect(run.of('code.landed')).toHaveLength(1);
    },
  );
});

describe('caps', () => {
  const agent = (more) => `a: { persona: forge, writes: x, gate: pick, next: { yes: $done, no: a }, ${more} }`;
  const gate = (more) => `a: { gate: pick, next: { yes: $done, no: a }, ${more} }`;

  test.each([
    ["the budget's attempts", agent(''), undefined, 3],
    ['a lower max', agent('max: 2'), undefined, 2],
    ['the budget, under a higher max', agent('max: 9'), undefined, 3],
    ['the budget, counting loops', agent(''), 'no', 3],
    ['the max of a gate, whatever the budget', gate('max: 4'), undefined, 4],
    ['100 rounds of a free loop', gate(''), 'no', 100],
  ])('a step parks after %s, and a resume can raise that', (_, step, outcome, cap) => {
    const run = new Executor(flowOf(workflow(step)), { outcomeOf: () => outcome, budget: { attempts: 3 } });
    for (const [attempts, total] of [
      [undefined, cap],
      [undefined, cap],
      [cap + 2, cap + 2],
    ]) {
      run.append({ type: 'run.resumed', attempts });
      run.run();
      expect(run.of('step.started')).toHaveLength(total);
      expect(run.state.parked).toMatchObject({
        cause: 'attempts',
        reason: expect.stringContaining(`all ${total} attempts`),
      });
    }
  });

  test('a step that parks says what sent the work back to it', () => {
    const steps = [
      'a: { persona: forge, writes: x, gate: ok, next: b }',
      'b: { gate: pick, next: { yes: $done, no: a } }',
    ];
    const run = new Executor(flowOf(workflow(...steps)), { budget: { attempts: 1 } });
    const { frame } = run.run((action, step) => action.do === 'judge' && step.id === 'b');
    run.append({ ...run.pass(frame, 'no'), note: 'mul fails' });
    run.run();
    expect(run.state.parked.reason).toContain('its 1 attempt. The work was sent back by b.no: mul fails');
  });

  test('each task has attempts of its own', () => {
    const run = new Executor(HOTFIX, { items: [item('T1'), item('T2')], budget: { attempts: 1 } });
    run.run();
    expect(run.state.root.end.status).toBe('done');
  });

  test.each([
    [{ usd: 5, billed: true }, 5, 'money'],
    [{ usd: 4.99, billed: true }, 5, undefined],
    [{ usd: 500, billed: false }, 5, undefined],
    [{ usd: 0, billed: true }, 0, undefined],
  ])('spending %j of %d dollars parks for: %s', (usage, usd, cause) => {
    const run = new Executor(HOTFIX, { budget: { usd } });
    const { frame } = run.run(at('judge', 'forge'));
    run.append({ type: 'step.spent', frame: frame.id, usage });
    run.run();
    expect(run.state.parked?.cause).toBe(cause);
    expect(run.passes().includes('crucible.cleared')).toBe(!cause);
    run.append({ type: 'run.resumed', usd: 6 });
    run.run();
    expect(run.state.root.end.status).toBe('done');
  });
});

describe('fanning out', () => {
  const each = (limit = '', lock = '') =>
    flowOf(
      workflow(
        `all: { each: goal, next: $done, ${limit} steps: { a: { persona: forge, writes: x, gate: pick, ${lock} next: { yes: $done, no: $failed } } } }`,
      ),
    );
  const opened = (run) =>
    run
      .of('frame.opened')
      .flatMap(({ item: id }) => id ?? [])
      .join(' ');

  /** The most attempts at `step` that were under way together. */
  function mostAtOnce({ entries }, step) {
    let now = 0;
    const counts = entries.map(({ type, receipt, step: started }) => {
      if (type === 'step.started' && started === step) now++;
      if (receipt?.step === step) now--;
      return now;
    });
    return Math.max(...counts);
  }

  test.each([
    ['as written', [item('B'), item('A')], 'B A'],
    [
      'by priority, with none last',
      [item('A'), item('B', { priority: 2 }), item('C', { priority: 0 }), item('D', { priority: 2 })],
      'C B D A',
    ],
    ['after their needs', [item('A', { needs: ['C'], priority: 1 }), item('B'), item('C')], 'B C A'],
    ['unless already done', [item('A', { done: true }), item('B', { needs: ['A'] })], 'B'],
  ])('items start %s', (_, items, order) => {
    const run = new Executor(each(), { items });
    run.run();
    expect([opened(run), run.state.root.end.status]).toEqual([order, 'done']);
  });

  test('a failure holds up only what needs it', () => {
    const items = [item('A'), item('B', { needs: ['A'] }), item('C'), item('D', { needs: ['B', 'C'] })];
    const run = new Executor(each(), { items, outcomeOf: (_, { scope }) => (scope.item.id === 'A' ? 'no' : 'yes') });
    run.run();
    expect(opened(run)).toBe('A C');
    const reason = 'A no\nB did not start: it needs A\nD did not start: it needs B';
    expect(run.state.root.end).toMatchObject({ status: 'failed', reason });
  });

  test.each([
    [1, '', '', 1],
    [3, '', '', 3],
    [3, 'limit: 2,', '', 2],
    [2, 'limit: 4,', '', 2],
    [3, '', 'lock: one,', 1],
  ])('with %d jobs %s %s at most %d run at once', (jobs, limit, lock, most) => {
    const run = new Executor(each(limit, lock), { jobs, items: [...'ABCDE'].map((id) => item(id)) });
    run.run();
    expect([mostAtOnce(run, 'a'), run.state.root.end.status]).toEqual([most, 'done']);
  });

  test('tasks built together land one at a time, each merged with the last and reviewed once', () => {
    const run = new Executor(STANDARD, { jobs: 3, items: [...'ABC'].map((id) => item(id)) });
    run.run();
    expect([mostAtOnce(run, 'land'), run.state.root.end.status]).toEqual([1, 'done']);
    expect(run.of('code.merged').map(({ merge }) => merge.onto)).toEqual(run.state.trunks.slice(0, 3));
    expect(run.passes().filter((pass) => pass === 'crucible.cleared')).toHaveLength(3);
    expect(fold(run.entries)).toEqual(run.state);
  });

  test('a step may take the lock that its caller holds', () => {
    const run = new Executor(
      flowOf(workflow('a: { lock: one, next: $done, steps: { b: { gate: ok, lock: one, next: $done } } }')),
    );
    run.run();
    expect(run.passes()).toEqual(['b.passed', 'a.done']);
  });
});

test('nothing is decided for a busy frame, a parked run or an aborted one', () => {
  const { run, frame } = stoppedAt('work', 'forge');
  const actions = (busy) => decide(run.state, run.rules, busy).length;
  expect([actions(), actions(new Set([frame]))]).toEqual([1, 0]);
  for (const [type, count] of [
    ['run.parked', 0],
    ['run.resumed', 1],
    ['run.aborted', 0],
  ]) {
    run.append({ type });
    expect(actions(), type).toBe(count);
  }
});

describe('breachOf names a forged', () => {
  const receiptWith = (changes) => (pass) => ({ ...pass, receipt: { ...pass.receipt, ...changes } });

  test.each([
    ['pass of another step', receiptWith({ step: 'skeptic' }), 'the run was at crucible'],
    ['route', (pass) => ({ ...pass, to: 'land' }), '"cleared" does not lead to land'],
    ['outcome', receiptWith({ outcome: 'vetoed' }), '"vetoed" does not lead to skeptic'],
    ['tree', receiptWith({ tree: 'other' }), 'its receipt is for another tree'],
    ['artifact', receiptWith({ artifact: { name: 'verdict', hash: 'other' } }), 'its receipt is for another artifact'],
    ['gate', receiptWith({ depends: {} }), 'gates/crucible-pre-verdict.sh was not the pinned one'],
    [
      'reuse of a stale receipt',
      (pass) => ({ ...receiptWith({ tree: 'old' })(pass), reused: true }),
      'the code changed after it passed',
    ],
    [
      'reuse of a receipt never issued',
      (pass) => ({ ...receiptWith({ artifact: undefined })(pass), reused: true }),
      'that receipt was never issued',
    ],
    ['rewind', ({ frame }) => ({ type: 'step.rewound', frame, to: 'land' }), 'nothing sent the run back to land'],
    [
      'start of a child',
      () => ({ type: 'frame.opened', parent: '/', first: 'land' }),
      'no workflow starts at land there',
    ],
    ['jump', ({ frame }) => ({ type: 'step.started', frame, step: 'land' }), 'the run was at crucible'],
    ['landing', ({ frame }) => ({ type: 'code.landed', frame, tree: 'other' }), 'another tree was on trial'],
  ])('%s', (_, forge, breach) => {
    const { run, frame } = stoppedAt('judge', 'crucible');
    const pass = run.pass(frame, 'cleared');
    expect(run.breachOf(pass)).toBeUndefined();
    expect(run.breachOf(forge(pass))).toBe(breach);
  });

  test.each([
    ['work', 'crucible', 'cleared', 'its worker left nothing to judge'],
    ['collect', 'plan', 'approve', 'the operator did not decide "approve"'],
    ['list', 'build', 'done', 'not every task was done'],
  ])('pass before the %s of %s', (action, step, outcome, breach) => {
    const { run, frame } = stoppedAt(action, step);
    expect(run.breachOf(run.pass(frame, outcome))).toBe(breach);
  });

  test('pass with no attempt', () => {
    const { run, frame } = stoppedAt('enter', 'crucible');
    expect(run.breachOf(run.pass(frame, 'cleared'))).toBe('no attempt was under way');
  });

  test('start or landing on a stale receipt', () => {
    const entering = stoppedAt('enter', 'land');
    const landing = stoppedAt('work', 'commit');
    const landed = { type: 'code.landed', frame: landing.frame.id, tree: landing.scope.merge.tree };
    for (const [{ run }, entry] of [
      [entering, entering.event],
      [landing, landed],
    ]) {
      expect(run.breachOf(entry)).toBeUndefined();
      run.repinned.add('gates/auditor-pre-request.sh');
      expect(run.breachOf(entry)).toContain('skeptic.satisfied is stale');
    }
  });
});

test('a child that routes a failure to $done has not failed', () => {
  const inner = 'b: { next: { done: $failed, failed: $done }, steps: { c: { gate: ok, next: $failed } } }';
  const run = new Executor(flowOf(workflow(`a: { next: $done, steps: { ${inner} } }`)));
  run.run();
  expect(run.passes()).toEqual(['c.passed', 'b.failed', 'a.done']);
});
