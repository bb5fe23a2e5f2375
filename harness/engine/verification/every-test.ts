import { absences } from '../../artifacts/suite/absences.ts';
import { withoutMoves } from '../../artifacts/suite/moves.ts';
import { writtenIn } from '../../artifacts/suite/still-written.ts';
import { isTestFile } from '../../artifacts/suite/test-paths.ts';
import type { TestCase } from '../../artifacts/test-case.ts';
import { plural } from '../../system/text.ts';
import { firstFew } from '../evidence.ts';
import { isKnownFailure } from '../verification.ts';
import type { BaseJudgement } from './base-judge.ts';
import { type Conclusion, type Inquiry, listing } from './conclusion.ts';
import { casesOf } from './known-results.ts';

/** Every test that the base runs must be reported and not skipped. */
export function accountForEveryTest(
  { rig, difference, base, own }: Inquiry,
  { run: underBase, doubts }: BaseJudgement,
): Conclusion {
  if (own.every(({ cases }) => !cases)) return { missing: ['every-test'] };
  const expected = casesOf(base.commands).filter((one) => !isKnownFailure(rig.site.config, one));
  const inOwn = absences(expected, casesOf(own));
  const { missing, skipped, added } = withoutMoves(
    underBase ? absences(expected, casesOf(underBase)) : inOwn,
    difference,
  );
  const wasWritten = writtenIn(difference.base, rig.verify);
  const isWritten = writtenIn(difference.candidate, rig.verify);
  // A file that could not load is reported as one failure, which gives way to its tests.
  const standsForOthers = (one: TestCase) => one.status === 'failed' && added.length > 0 && !wasWritten(one);
  // A run that failed may have stopped short, and is held already.
  const absent = doubts ? [] : [...missing.filter((one) => !standsForOthers(one)), ...skipped];

  const ran = casesOf(own).filter(({ status }) => status !== 'skipped');
  const isLeftOut = (one: TestCase) => isWritten(one, ran);
  const [missingFromOwn, skippedInOwn] = [new Set(inOwn.missing), new Set(inOwn.skipped)];
  const silenced = absent.filter((one) =>
    skippedInOwn.has(one) ? isWritten(one) : missingFromOwn.has(one) && isLeftOut(one),
  );
  const vanished = absent.filter((one) => !silenced.includes(one));
  const reportedNames = new Set(inOwn.added.filter(({ status }) => status === 'passed').map(({ name }) => name));
  const gone = inOwn.missing.filter((one) => !absent.includes(one) && !standsForOthers(one));
  const dropped = [
    ...inOwn.skipped.filter((one) => !absent.includes(one)),
    ...gone.filter((one) => !reportedNames.has(one.name) && isLeftOut(one)),
  ];

  const say = (tests: TestCase[], what: string) =>
    tests.length > 0 ? [`${plural(tests.length, 'test')} that the base runs ${what}: ${firstFew(tests)}`] : [];
  return {
    missing: casesOf(base.commands).length === 0 && difference.base.paths.some(isTestFile) ? ['every-test'] : [],
    problems: say(silenced, 'did not run. Nothing may end a run early or skip a test'),
    doubts: [
      ...say(vanished, "did not run on this code with the base's tests"),
      ...say(doubts ? [] : dropped, 'would be skipped or left out from now on'),
    ],
    account: [
      listing('These tests of the base did not run on this code:', absent),
      listing('These tests of the base are still written, but are now skipped or left out:', dropped),
      listing(
        'These tests of the base were removed, moved or renamed:',
        gone.filter((one) => !dropped.includes(one)),
      ),
    ],
  };
}
