import { changedFiles } from '../../system/diff.ts';
import { staleness } from '../../workflow/receipts.ts';
import { type Refusal, subjectOf } from '../../workflow/state.ts';
import { describeCounts } from '../evidence.ts';
import { knownFindings } from '../findings/dismissal.ts';
import { CHECKS_PART } from '../line/bundle.ts';
import type { Turn } from '../perform.ts';
import { artifactFacts, type Facts, list, proofRows, table } from './artifact-facts.ts';
import { editsOutside } from './edits.ts';
import { FACT_NAMES } from './fact-names.ts';

const within = (prefix: string, facts: Facts): Facts =>
  Object.fromEntries(Object.entries(facts).map(([name, value]) => [`${prefix}.${name}`, value]));

/** What a script can read with gate-lib's `field` and `rows`, a file for each. docs/gates.md lists them. */
export async function gatherFacts(turn: Turn): Promise<Record<string, string>> {
  const { run, site, frame, step } = turn;
  const { scope } = frame;
  const { item } = scope;
  const receipts = [...scope.receipts.values()].map((receipt) => [
    `${receipt.step}.${receipt.outcome}`,
    staleness(run.state, run.bundle, scope, receipt) ?? 'fresh',
  ]);
  const facts: Facts = {
    ...within('run', {
      id: run.id,
      title: run.state.start.title,
      autonomy: site.config.autonomy,
      commit: run.state.trunk.commit,
    }),
    ...within('step', stepFacts(turn)),
    ...within('with', step.with),
    ...within('task', item ? { id: item.id, title: item.title, flags: list(item.flags) } : {}),
    ...within('change', await changeFacts(turn)),
    ...within('verification', verificationFacts(turn)),
    ...documentFacts(turn),
    'task.findings': scope.findings > 0 ? proofRows([...knownFindings(turn).values()]) : undefined,
    'merge.conflicts': scope.merge && list(scope.merge.conflicts),
    'landed.commit': scope.landed?.commit,
    receipts: table(receipts),
    history: list(scope.history),
    names: list(FACT_NAMES),
  };
  return Object.fromEntries(
    Object.entries(facts).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]])),
  );
}

function stepFacts({ run, frame: { attempt, refusal, lead }, step }: Turn): Facts {
  const summaries = (last?: Refusal): string[] => (last ? [...summaries(last.previous), last.summary] : []);
  const why = attempt?.rulings?.at(-1)?.why;
  return {
    name: step.id,
    attempt: attempt?.number,
    edits: step.edits.join(' '),
    refusals: list(summaries(refusal)),
    lead,
    ruling: why && run.blobs.get(why),
  };
}

async function changeFacts(turn: Turn): Promise<Facts> {
  const { run, frame, step } = turn;
  const { fork, commit, tree } = subjectOf(frame.scope);
  const [files, outside] = await Promise.all([
    changedFiles(run.repository, fork, commit),
    step.edits.length > 0 ? editsOutside(turn) : [],
  ]);
  const earlier = frame.scope.verification;
  return {
    fork,
    commit,
    tree,
    files: table(files.map(({ path, lines }) => [path, lines])),
    lines: files.reduce((sum, { lines }) => sum + lines, 0),
    outside: list(outside),
    doubts: list(earlier?.tree === tree ? frame.scope.doubts : []),
    shown: table(doubtsShown(turn)),
    verified:
      earlier?.tree === tree &&
      earlier.fork === fork &&
      earlier.problems.length === 0 &&
      !frame.scope.confirmed.some((one) => one.tree === tree) &&
      earlier.checks === run.bundle.hashOf(CHECKS_PART),
  };
}

/** Each doubt in the evidence that a fresh receipt's step was given. */
function doubtsShown({ run, frame: { scope } }: Turn): string[][] {
  return [...scope.receipts.values()].flatMap((receipt) => {
    const { doubts = [] } = scope.verifications.findLast(({ evidence }) => evidence === receipt.inputs.evidence) ?? {};
    const isFresh = doubts.length > 0 && !staleness(run.state, run.bundle, scope, receipt);
    return isFresh ? doubts.map((doubt) => [`${receipt.step}.${receipt.outcome}`, doubt]) : [];
  });
}

function verificationFacts({ run, frame }: Turn): Facts {
  const verification = frame.attempt?.verification;
  if (!verification) return {};
  const { tests, problems, missing = [], evidence } = verification;
  return {
    ...tests,
    summary: describeCounts(tests),
    problems: list(problems),
    missing: list(missing),
    evidence: run.blobs.get(evidence),
  };
}

function documentFacts({ run, frame }: Turn): Facts {
  const fieldsOf = (name: string, { hash, author }: { hash: string; author: string }) => ({
    ...artifactFacts(name, run.blobs.get(hash), frame.scope.item?.id),
    author,
  });
  const own = frame.attempt?.product?.artifact;
  const earlier = [...frame.scope.artifacts].map(([name, artifact]) =>
    within(`earlier.${name}`, fieldsOf(name, artifact)),
  );
  return Object.assign(
    {},
    ...earlier,
    own && within('artifact', { ...fieldsOf(own.name, own), reused: frame.attempt?.product?.cache?.hit }),
  );
}
