import { landedCommits } from '../engine/proof/landed.ts';
import { UNSIGNED } from '../engine/proof/signing.ts';
import type { RunRecord } from '../engine/runs.ts';
import type { Proof } from '../ledger/proof-check.ts';
import { ExpectedError, UsageError } from '../system/errors.ts';
import { findRevision } from '../system/repository.ts';
import type { Entry } from '../workflow/events.ts';
import { ofRun, operation, optionalText } from './operation.ts';
import { targetRun } from './target.ts';

export default operation(
  { ...ofRun, record: optionalText, since: optionalText },
  async (input, surface): Promise<Proof> => {
    const named = input.record ?? input.since;
    if (named === undefined || (input.record !== undefined && input.since !== undefined)) {
      throw new UsageError('Give either --record, for a proof of inclusion, or --since, for one of consistency.');
    }
    const run = targetRun(input, surface);
    const { entries, tree, signed } = run;
    if (!signed) throw new ExpectedError(`${UNSIGNED} A proof needs a signed head.`);
    const size = await recordNamed(run, named);
    const { head } = signed;
    return input.since === undefined
      ? { proof: 'inclusion', entry: { ...(entries[size - 1] as Entry) }, path: tree.inclusionPath(size - 1), head }
      : { proof: 'consistency', earlier: tree.head(size), path: tree.consistencyPath(size), head };
  },
);

/** The record that `name` stands for: its number, the head SIZE:ROOT that it ends, or a commit that it made. */
async function recordNamed({ entries, tree, state }: RunRecord, name: string): Promise<number> {
  const [, digits, root] = /^(\d{1,6})(?::(\w+))?$/.exec(name) ?? [];
  if (digits) {
    const size = Number(digits);
    const isThere = size >= 1 && size <= tree.size;
    if (root && !(isThere && tree.root(size) === root)) {
      throw new ExpectedError(`The ledger of ${state.start.run} never had the head ${name}.`);
    }
    if (isThere) return size;
    throw new UsageError(`There is no record ${size}: the ledger of ${state.start.run} has 1 to ${tree.size}.`);
  }
  const commit = (await findRevision(state.start.repository, name))?.commit;
  const landed = landedCommits(entries).find((one) => one.commit === commit);
  if (landed) return landed.seq;
  throw new UsageError(
    `"${name}" is not a record's number, a head SIZE:ROOT, or a commit that ${state.start.run} made.`,
  );
}
