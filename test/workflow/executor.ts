import { readSources } from '../../harness/engine/line/files.ts';
import { decide, passing } from '../../harness/workflow/decide.ts';
import { gateFile, REJECTION } from '../../harness/workflow/flow.ts';
import { apply, fold } from '../../harness/workflow/fold.ts';
import { breachOf } from '../../harness/workflow/lawfulness.ts';
import { lintWorkflow } from '../../harness/workflow/lint.ts';
import { firstStep } from '../../harness/workflow/machine.ts';
import { issueReceipt, stepOf } from '../../harness/workflow/receipts.ts';
import { artifactIn } from '../../harness/workflow/state.ts';

export const FILES = {
  ...readSources().files,
  'gates/ok.sh': 'exit 0\n',
  'gates/pick.sh': '# outcomes: yes no\n',
};

/** The text of the workflow "w" with these steps, the first of them on line 3. */
export const workflow = (...steps) => `name: w\nsteps:\n${steps.map((step) => `  ${step}\n`).join('')}`;

export function flowOf(text, name = 'w') {
  const { flow, problems } = lintWorkflow({ ...FILES, ...(text && { [`workflows/${name}.yaml`]: text }) }, name);
  if (!flow) throw new Error(JSON.stringify(problems));
  return flow;
}

export const item = (id, more = {}) => ({
  id,
  title: id,
  needs: [],
  done: false,
  flags: [],
  checks: [],
  task: id,
  ...more,
});

/** Does what `decide` asks with made-up hashes in place of the world, and has `breachOf` check every entry. */
export class Executor {
  entries = [];
  /** The parts of the bundle that have changed since the run began. */
  repinned = new Set();
  #made = 0;

  /** `outcomeOf(step, frame)` plays the gates and the operator. With no outcome, the gate refuses. */
  constructor(
    flow,
    { outcomeOf = (step) => Object.keys(step.routes)[0], items = [item('T1')], jobs = 1, budget = {} } = {},
  ) {
    Object.assign(this, { outcomeOf, items });
    const hashOf = (part) => (this.repinned.has(part) ? `new ${part}` : part);
    this.rules = { flow, budget: { attempts: 5, usd: 5, ...budget }, hashOf };
    const base = { commit: 'base', tree: 'base tree' };
    const inputs = Object.fromEntries(flow.inputs.map((name) => [name, name]));
    const start = {
      type: 'run.started',
      base,
      candidate: { fork: 'base', ...base },
      inputs,
      first: firstStep(flow),
      jobs,
    };
    this.entries.push(start);
    this.state = fold([start]);
  }

  breachOf = (event) => breachOf(this.state, this.rules, event);
  of = (type) => this.entries.filter((entry) => entry.type === type);
  /** Each STEP.OUTCOME so far. */
  passes = () => this.of('step.passed').map(({ receipt }) => `${receipt.step}.${receipt.outcome}`);

  append(event) {
    const entry = JSON.parse(JSON.stringify({ ...event, seq: this.entries.length + 1, at: new Date(0) }));
    const breach = this.breachOf(entry);
    if (breach) throw new Error(`${entry.type} in ${entry.frame} after ${this.passes()}: ${breach}`);
    this.entries.push(entry);
    apply(this.state, entry);
  }

  /** Runs until nothing is left to do, or returns the first action that `stopAt(action, step)` accepts. */
  run(stopAt = (_action, _step) => false) {
    for (let turn = 0; this.entries.length < 5000; turn++) {
      const actions = decide(this.state, this.rules);
      // Taking them in turn interleaves the tasks that run at once.
      const action = actions[turn % actions.length];
      if (!action) return undefined;
      const step = stepOf(this.rules, action.frame);
      if (stopAt(action, step)) return action;
      if (action.event) this.append(action.event);
      else this[action.do](action.frame, step);
    }
    throw new Error(`The run does not end: ${this.passes().slice(-20)}`);
  }

  newCode = (fork) => ({ fork, commit: `commit ${++this.#made}`, tree: `tree ${this.#made}` });

  list(frame) {
    this.append({ type: 'step.listed', frame: frame.id, items: this.items });
  }

  work(frame, step) {
    const { scope } = frame;
    const read = step.reads.filter((name) => name !== step.writes);
    const product = { inputs: Object.fromEntries(read.map((name) => [name, artifactIn(scope, name)?.hash ?? name])) };
    if (step.kind === 'approve') {
      this.append({ type: 'step.called', frame: frame.id, product, question: { kind: 'decision' } });
      return;
    }
    if (step.run) this.#act(frame, step.run);
    if (step.writes) product.artifact = { name: step.writes, hash: `${step.writes} ${++this.#made}`, author: 'worker' };
    const candidate = step.edits.length > 0 ? this.newCode(scope.candidate.fork) : undefined;
    this.append({ type: 'step.worked', frame: frame.id, product, candidate });
  }

  collect(frame, step) {
    const decision = this.outcomeOf(step, frame);
    const name = decision === 'reject' ? REJECTION : step.writes;
    const artifact = name && { name, hash: `${name} ${++this.#made}`, author: 'operator' };
    this.append({
      type: 'step.worked',
      frame: frame.id,
      product: { ...frame.attempt.call.product, decision, artifact },
    });
  }

  judge(frame, step) {
    const outcome = frame.attempt.product?.decision ?? this.outcomeOf(step, frame);
    const final = step.kind === 'gate' && !step.max;
    const refusal = { type: 'step.refused', frame: frame.id, gate: step.gate[0], summary: 'No.', final };
    this.append(outcome ? this.pass(frame, outcome) : refusal);
  }

  pass(frame, outcome) {
    const gates = stepOf(this.rules, frame).gate.map(gateFile);
    return passing(this.rules, frame, issueReceipt(this.state, this.rules, frame, outcome, gates));
  }

  #act({ id: frame, scope: { candidate, merge } }, action) {
    const onto = this.state.trunk.commit;
    if (action === 'merge') {
      const { commit, tree } = candidate.fork === onto ? candidate : this.newCode();
      this.append({ type: 'code.merged', frame, merge: { onto, commit, tree, conflicts: [] } });
    } else if (action === 'commit') {
      const trunk = { commit: `landed ${merge.commit}`, tree: merge.tree };
      this.append({ type: 'code.landed', frame, ...trunk, trunk });
    } else if (action === 'hand-back') this.append({ type: 'code.rebased', frame, candidate: this.newCode(onto) });
    else throw new Error(`Teach the executor what the action "${action}" does.`);
  }
}
