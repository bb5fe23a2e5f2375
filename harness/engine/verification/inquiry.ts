import { losesLines } from '../../artifacts/suite/loosening.ts';
import type { Guarantee } from '../../workflow/events.ts';
import type { RunState } from '../../workflow/state.ts';
import { tryBaseChecks } from './base-checks.ts';
import { tryBaseJudge } from './base-judge.ts';
import { judgeBlindSpots } from './blind-spots.ts';
import type { Conclusion, Inquiry } from './conclusion.ts';
import { tryControl } from './control.ts';
import { Difference } from './difference.ts';
import { accountForEveryTest } from './every-test.ts';
import { tryNewTests } from './new-tests.ts';

const UNKNOWN: Record<Guarantee, string> = {
  'every-test': "It is not known that each of the base's tests ran, as no report lists them.",
  control: 'It is not known that the runner can still say no: no test could be made to fail in a way that showed it.',
  'new-tests': 'It is not known which of the new tests pass on the base.',
};

/** Asks whether a green run was earned. A merge's new tests were tried when its task was. */
export async function inquire(inquiry: Inquiry, state: RunState, isMerge: boolean) {
  const { difference } = inquiry;
  const underBase = await tryBaseJudge(inquiry);
  const conclusions: Conclusion[] = [underBase, accountForEveryTest(inquiry, underBase)];
  const later = [
    () => tryControl(inquiry),
    () => tryBaseChecks(inquiry),
    () => tryEarlierJudge(inquiry, state),
    async () => (isMerge ? {} : tryNewTests(inquiry, underBase.run)),
  ];
  for (const step of later) if (!conclusions.some(({ problems }) => problems?.length)) conclusions.push(await step());

  const missing = conclusions.flatMap((one) => one.missing ?? []);
  conclusions.push(judgeBlindSpots(inquiry, missing));
  const account = [...conclusions.flatMap((one) => one.account ?? []), ...missing.map((name) => UNKNOWN[name])];
  const paths = difference.judge.map(({ path }) => path);
  return {
    problems: conclusions.flatMap((one) => one.problems ?? []),
    doubts: conclusions.flatMap((one) => one.doubts ?? []),
    flaky: conclusions.flatMap((one) => one.flaky ?? []),
    missing,
    account: account.filter(Boolean).join('\n\n'),
    judge:
      paths.length === 0
        ? undefined
        : losesLines(difference.base, difference.candidate, paths)
          ? 'altered'
          : 'extended',
  } as const;
}

/** Otherwise one task could take out a test that still passes, and the next could break what it guarded. */
async function tryEarlierJudge(inquiry: Inquiry, state: RunState): Promise<Conclusion> {
  const { rig, difference, checks } = inquiry;
  const place = (commit = '') => state.trunks.indexOf(commit);
  const landed = [...state.scopes.values()]
    .filter((scope) => scope.landed && place(scope.landed.onto) < place(difference.from))
    .sort((a, b) => place(a.landed?.onto) - place(b.landed?.onto));
  const sincePerson = landed.slice(
    landed.findLastIndex(({ doubts, overrides }) => doubts.length + overrides.length > 0) + 1,
  );
  const anchor = sincePerson.find(({ verification }) => verification?.judge === 'altered')?.landed?.onto;
  if (!anchor || !difference.changesCode) return {};
  const wider = await Difference.between(rig, anchor, difference.to, checks);
  const { run: _, ...conclusion } = await tryBaseJudge(
    { ...inquiry, difference: wider },
    'those that an earlier task altered',
  );
  return conclusion.doubts || conclusion.problems ? conclusion : {};
}
