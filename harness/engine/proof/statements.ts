import type { Revision } from '../../system/repository.ts';
import type { VerifiedMerge } from '../../workflow/events.ts';
import { apply, fold } from '../../workflow/fold.ts';
import type { Frame } from '../../workflow/state.ts';
import { Bundle } from '../line/bundle.ts';
import type { Run } from '../run.ts';
import { accountOf, type Moment, noteApprovals } from './account.ts';
import type { Landed, Landing } from './landed.ts';
import { publisherFor } from './public-text.ts';
import { PREDICATE_TYPE, type Predicate, STATEMENT_TYPE, type Statement } from './statement.ts';

/** The statement of each commit in `wanted`, from the ledger as it stood when that commit was made. */
export function statementsOf(run: Run, wanted: Landed[]): Statement[] {
  const { entries } = run.ledger;
  const state = fold(entries.slice(0, 1));
  const moment: Moment = { state, rules: run.bundle, approvals: new Map(), publish: publisherFor(run) };
  const bundles = new Map([[run.state.bundle, run.bundle]]);
  const statements: Statement[] = [];
  for (const entry of entries.slice(1)) {
    for (const landed of wanted.filter(({ seq }) => seq === entry.seq)) {
      const rules = bundles.get(state.bundle) ?? Bundle.fromText(run.blobs.get(state.bundle), state.start.workflow);
      bundles.set(state.bundle, rules);
      statements.push(
        landed.kind === 'merge'
          ? mergeStatement(run, landed.merge, landed.seq - 1)
          : landingStatement(run, { ...moment, rules }, landed),
      );
    }
    noteApprovals(moment, entry);
    apply(state, entry);
  }
  return statements;
}

function landingStatement(run: Run, moment: Moment, landed: Exclude<Landed, { kind: 'merge' }>): Statement {
  const { kind, tree, parents, landing } = landed;
  const { state, publish } = moment;
  const { scope } = state.frames.get(landing.frame) as Frame;
  return about(landed, {
    kind,
    parents,
    ...originOf(run, landing.seq),
    task: scope.item && { id: scope.item.id, title: publish(scope.item.title) },
    ...(kind === 'task' ? accountOf(moment, scope, tree) : { file: state.start.taskFile?.tracked }),
  });
}

/** `size` is the ledger's, just before it records the delivery. */
export function mergeStatement(run: Run, merge: VerifiedMerge, size: number): Statement {
  const { tree, parents, tests, evidence, confinement, sockets, missing } = merge;
  const publish = publisherFor(run);
  return about(merge, {
    kind: 'merge',
    parents,
    ...originOf(run, size),
    receipts: [{ step: 'deliver', outcome: 'verified', tree, confinement, sockets: sockets?.map(publish), missing }],
    tests: { ...tests },
    evidence,
  });
}

/** Which run it was, and the proof that its ledger of `size` records holds its latest landing. */
function originOf(run: Run, size: number) {
  const { entries, tree, key } = run.ledger;
  const landing = entries.findLast(({ type, seq }) => type === 'code.landed' && seq <= size) as Landing;
  const signing = entries.findLast(({ signer, seq }) => signer !== undefined && seq <= size);
  const inherited = signing?.signer === key.id ? signing.seq - 1 : size;
  const path = tree.inclusionPath(landing.seq - 1, size);
  const { title, workflow } = run.state.start;
  const ledger = { head: tree.head(size), landing, path, inherited: inherited || undefined };
  return { run: run.id, goal: publisherFor(run)(title), workflow, ledger };
}

const about = ({ commit, tree }: Revision, predicate: Predicate): Statement => ({
  _type: STATEMENT_TYPE,
  subject: [{ digest: { gitCommit: commit, gitTree: tree } }],
  predicateType: PREDICATE_TYPE,
  predicate,
});
