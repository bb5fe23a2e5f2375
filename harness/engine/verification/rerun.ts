import { narrowTo } from '../../artifacts/suite/narrow.ts';
import { isReportedAs, writtenTests } from '../../artifacts/suite/written-tests.ts';
import { type CommandResult, describeFailures } from '../verification.ts';
import type { Difference } from './difference.ts';
import { isNewIn } from './new-tests.ts';

/**
 * The base's tests have run twice on this code, once with each judge, so only the new ones are run again.
 * Returns a run that failed, if one of them is not to be relied on.
 */
export async function rerunNewTests(difference: Difference): Promise<CommandResult[] | undefined> {
  const { rig, candidate, to } = difference;
  const keep = difference.testFiles.filter((path) => candidate.has(path));
  const isKept = isNewIn(difference);
  const edits = keep.length > 0 && narrowTo(candidate, keep, rig.verify, isKept);
  const commands = rig.testCommands.filter((command) => command.includes('DF_REPORT'));
  if (!edits || commands.length === 0) return undefined;

  const kept = writtenTests(candidate, keep).filter(isKept);
  const whole = { name: 'rerun', commit: to, dependencies: to, commands };
  const alone = async () =>
    (await rig.run({ ...whole, edits })).flatMap((one) => {
      const failures = one.failures.filter((failure) => kept.some((test) => isReportedAs(test, failure)));
      return failures.length > 0 ? { ...one, failures, problem: describeFailures(one, failures) } : [];
    });
  const failed = await alone();
  if (failed.length === 0) return undefined;
  const together = await rig.run(whole);
  if (together.some(({ problem }) => problem)) return together;
  // One that always fails alone only needs the tests before it.
  return (await alone()).length > 0 ? undefined : failed;
}
