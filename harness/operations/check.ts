import { join } from 'node:path';
import { CheckoutPool } from '../engine/checkouts/pool.ts';
import { prepare } from '../engine/checkouts/prepare.ts';
import { describeCounts, renderEvidence } from '../engine/evidence.ts';
import { requireConfig } from '../engine/line/bundle.ts';
import type { LineConfig } from '../engine/line/config.ts';
import { readSources } from '../engine/line/files.ts';
import { requireFit } from '../engine/line/fitness.ts';
import { findLine } from '../engine/line/folders.ts';
import { repositoryOf } from '../engine/line/site.ts';
import { shareCaches } from '../engine/sandbox/cache-layers.ts';
import { requireSandbox } from '../engine/sandbox/require.ts';
import { isKnownFailure, runVerification, type Verified } from '../engine/verification.ts';
import { UsageError } from '../system/errors.ts';
import { ownGroups } from '../system/process-group.ts';
import { findRevision } from '../system/repository.ts';
import { inLine, operation } from './operation.ts';

export default operation(inLine, async (input, { cwd, signal, notice }) => {
  const line = findLine(cwd, input.line);
  const config = requireConfig(readSources(line.folder));
  const repository = await repositoryOf(line, config);
  await requireSandbox({ line, config });
  const head = await findRevision(repository, 'HEAD');
  if (!head) throw new UsageError('The repository has no commits yet. Checks run on committed files, so commit first.');
  for (const remark of await requireFit(repository, head.commit, config)) notice(remark);

  notice(`Running the line's commands on a clean checkout of ${head.commit.slice(0, 12)}.`);
  const pool = new CheckoutPool();
  try {
    const verified = await pool.lend({ line, repository }, 'judge', async (checkout) => {
      const site = {
        line,
        config,
        repository,
        signal,
        notice,
        groups: ownGroups(line.processes),
        logFor: (name: string) => join(checkout.home, `${name}.log`),
      };
      const result = await runVerification(site, checkout, await prepare(site, checkout, head.commit));
      await shareCaches(site, checkout, head.commit);
      return result;
    });
    const commands = verified.commands.map(({ role, command, exitCode, problem, failures }) => ({
      role,
      command,
      exitCode,
      problem,
      failures: failures.map(({ id }) => id),
    }));
    return {
      ...verified,
      commit: head.commit,
      commands,
      excusedPasses: excusedPassesOf(config, verified),
      summary: describeCounts(verified.tests),
      evidence: renderEvidence(head.tree, verified),
    };
  } finally {
    pool.close();
  }
});

/** The entries of `known_failures` that would let a test which passes today be broken unseen. */
function excusedPassesOf(config: LineConfig, { commands }: Verified) {
  const passed = commands.flatMap(({ cases = [] }) => cases).filter(({ status }) => status === 'passed');
  return config.known_failures.flatMap((entry) => {
    const tests = passed.filter((one) => isKnownFailure({ ...config, known_failures: [entry] }, one));
    return tests.length > 0 ? { entry, tests: tests.map(({ id }) => id) } : [];
  });
}
