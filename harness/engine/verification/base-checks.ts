import type { JudgeChange } from '../../artifacts/suite/judge-files.ts';
import { isInTestFolder } from '../../artifacts/suite/test-paths.ts';
import { isReportedAs, writtenTests } from '../../artifacts/suite/written-tests.ts';
import { describeCommand, renderCommand } from '../evidence.ts';
import { patchOf } from './base-judge.ts';
import type { Conclusion, Inquiry } from './conclusion.ts';
import { casesOf } from './known-results.ts';

const NO_SUCH_SCRIPT = /missing script|couldn't find a script|command "\S+" not found|no rule to make target/i;

/** A task's check may need the task's new tests, but not a change to the scripts and tests that were there to check it. */
export async function tryBaseChecks(inquiry: Inquiry): Promise<Conclusion> {
  const { rig, difference, checks } = inquiry;
  if (checks.length === 0) return {};
  const altered = difference.judge.filter(({ path, isTaskSubject }) => difference.base.has(path) && !isTaskSubject);
  const left = altered.filter((part) => isJudgedByVerify(inquiry, part));
  const parts = altered.filter(
    (part) => !left.includes(part) && !(left.length > 0 && part.kind === 'support' && isInTestFolder(part.path)),
  );
  if (parts.length === 0) return {};
  const commit = await difference.withBaseJudge(parts);
  const run = await rig.run({
    name: 'base-check',
    commit,
    dependencies: difference.to,
    role: 'check',
    commands: checks,
  });
  const red = run.filter(({ problem, output }) => problem && !NO_SUCH_SCRIPT.test(output));
  if (red.length === 0) return {};
  return {
    doubts: red.map(
      (one) => `Its check passes only with its own changed tests or scripts. With the base's, ${describeCommand(one)}`,
    ),
    account: [
      "With the base's tests and scripts, **the task's check fails**.",
      ...red.map(renderCommand),
      await patchOf(inquiry, parts),
    ],
  };
}

/** The base's version of such a file has been run already, and the check may ask for a test that was added to it. */
function isJudgedByVerify({ difference, base }: Inquiry, { kind, path }: JudgeChange): boolean {
  if (kind !== 'test') return false;
  const before = writtenTests(difference.base, [path]);
  const cases = casesOf(base.commands);
  if (cases.length === 0) return writtenTests(difference.candidate, [path]).length > before.length;
  return before.some((written) => cases.some((one) => isReportedAs(written, one)));
}
