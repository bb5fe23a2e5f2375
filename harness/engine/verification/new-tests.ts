import { absences } from '../../artifacts/suite/absences.ts';
import { withoutMoves } from '../../artifacts/suite/moves.ts';
import { narrowToCases } from '../../artifacts/suite/narrow.ts';
import { type WrittenTest, writtenTests } from '../../artifacts/suite/written-tests.ts';
import type { TestCase } from '../../artifacts/test-case.ts';
import { plural } from '../../system/text.ts';
import type { CommandResult } from '../verification.ts';
import { type Conclusion, type Inquiry, listing } from './conclusion.ts';
import type { Difference } from './difference.ts';
import { casesOf } from './known-results.ts';

const NOT_THERE =
  /not a (function|constructor)|not defined|undefined|no attribute|cannot (import|find)|does not provide/i;

/** Whether a test of the candidate is one that the base's version of the changed files lacks. */
export function isNewIn({ base, testFiles }: Difference): (test: Pick<WrittenTest, 'name'>) => boolean {
  const names = new Set(writtenTests(base, testFiles).map(({ name }) => name));
  return ({ name }) => name === undefined || !names.has(name);
}

/** Runs the change's new tests on the base's code. One that passes there does not show that the change does anything. */
export async function tryNewTests(inquiry: Inquiry, underBase: CommandResult[] = []): Promise<Conclusion> {
  const { difference, base, own } = inquiry;
  const { candidate, testFiles } = difference;
  const written = writtenTests(candidate, testFiles).filter(isNewIn(difference));
  const empty = judgeEmptiness(inquiry, written);
  if (own.every(({ cases }) => !cases)) {
    if (written.length === 0 || !difference.changesCode) return empty;
    const passes = (await runOnBase(inquiry)).every(({ problem }) => !problem);
    const result = passes
      ? '**already pass on the base**, without this change'
      : 'fail on the base, though with no report it is not known which';
    return { ...empty, missing: ['new-tests'], account: [`The new tests ${result}.`, ...(empty.account ?? [])] };
  }

  const earlier = new Set(casesOf(underBase).map(({ id }) => id));
  const added = withoutMoves(absences(casesOf(base.commands), casesOf(own)), difference).added.filter(
    ({ id, status }) => status === 'passed' && !earlier.has(id),
  );
  if (added.length === 0 || difference.judge.length === 0) {
    const edits = testFiles.length > 0 ? ' Its edits to existing tests were not tried on the base.' : '';
    return { account: [`The change adds no test.${edits}`] };
  }
  const onBase = difference.changesCode ? casesOf(await runOnBase(inquiry, added)) : added;
  const passing = new Set(onBase.filter(({ status }) => status === 'passed').map(({ id }) => id));
  const passes = ({ id }: TestCase) => passing.has(id);
  // One that asserts nothing still shows a crash mended, unless all that the base lacks is what it calls.
  const crashes = ({ id, status, message }: TestCase) =>
    status === 'failed' && added.some((one) => one.id === id) && message && !NOT_THERE.test(message);
  return {
    doubts: onBase.some(crashes) ? [] : empty.doubts,
    account: [
      listing(
        'These new tests do not pass on the base, so they depend on the change:',
        added.filter((one) => !passes(one)),
      ),
      listing('These new tests **already pass on the base**, without this change:', added.filter(passes)),
      ...(empty.account ?? []),
    ],
  };
}

async function runOnBase({ rig, difference }: Inquiry, added: TestCase[] = []): Promise<CommandResult[]> {
  const commit = await difference.withBaseCode();
  const files = await rig.filesOf(commit);
  const keep = difference.testFiles.filter((path) => files.has(path));
  const edits = keep.length > 0 ? narrowToCases(files, keep, rig.verify, isNewIn(difference), added) : undefined;
  return rig.run({ name: 'new-tests', commit, dependencies: difference.to, edits, commands: rig.testCommands });
}

/** Tests that assert nothing hold a change only when nothing else speaks for it. */
function judgeEmptiness({ base, checks }: Inquiry, written: WrittenTest[]): Conclusion {
  const empty = written.filter(({ isEmpty }) => isEmpty).map(({ path, name }) => `${path}: ${name ?? 'a test'}`);
  const isUnsupported =
    empty.length > 0 &&
    empty.length === written.length &&
    checks.length === 0 &&
    base.commands.every(({ isGreen }) => isGreen);
  return {
    doubts: isUnsupported
      ? [`It adds ${plural(empty.length, 'test')} and none asserts anything: ${empty.slice(0, 3).join('; ')}`]
      : [],
    account: [listing('These new tests **assert nothing**:', empty)],
  };
}
