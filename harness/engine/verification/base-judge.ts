import { losesLines } from '../../artifacts/suite/loosening.ts';
import { isInTestFolder, isTestFile } from '../../artifacts/suite/test-paths.ts';
import { writtenTests } from '../../artifacts/suite/written-tests.ts';
import { patch } from '../../system/diff.ts';
import { fenced } from '../../system/text.ts';
import { describeCommand, renderCommand } from '../evidence.ts';
import type { CommandResult } from '../verification.ts';
import { type Conclusion, type Inquiry, listing } from './conclusion.ts';
import { describeFlaky, redIn } from './flaky.ts';
import { rewrittenBy } from './rewritten.ts';

const LONGEST_PATCH = 20_000;

export interface BaseJudgement extends Conclusion {
  /** Undefined if the change leaves the judge alone, so that its own run was this one. */
  run?: CommandResult[];
}

/** Runs the base's tests, data, scripts and configuration on the candidate's code and dependencies. */
export async function tryBaseJudge(inquiry: Inquiry, whose = "the base's"): Promise<BaseJudgement> {
  const { rig, difference } = inquiry;
  const { judge, to } = difference;
  if (judge.length === 0)
    return (
      tampering(inquiry, inquiry.rewritten) ?? {
        account: ['The change leaves the tests and their runner as they were.'],
      }
    );
  const experiment = { name: 'base-judge', commit: await difference.withBaseJudge(), dependencies: to };
  // No ref holds that commit, so git may prune it while the tests run.
  await rig.filesOf(experiment.commit);
  const run = await rig.run(experiment);
  const tampered = tampering(inquiry, await rewrittenBy(run, rig, experiment.commit));
  if (tampered) return { ...tampered, run };
  const changed = listing(
    'The change touches these tests, data, scripts and configuration:',
    judge.map(({ path }) => path),
  );
  const red = await unexcused(inquiry, run);
  if (red.length === 0) {
    const isShort = run.some((one) => one.problem && lacksCoverage(inquiry, one));
    const result = isShort
      ? "only the coverage falls short, and the change's own tests make that up"
      : 'the code still passes';
    return { run, account: [changed, `With ${whose} in their place, ${result}.`] };
  }

  // Nobody should be asked to weigh a difference that is only chance.
  const commit = await difference.withBaseJudge();
  const again = new Set(redIn(await rig.run({ ...experiment, commit, commands: red.map(({ command }) => command) })));
  const flaky = redIn(red).filter((name) => !again.has(name));
  if (flaky.length > 0) return { run, flaky, problems: [describeFlaky(flaky)] };
  return {
    run,
    doubts: red.map(
      (one) => `It passes only with its own changed tests or runner. With ${whose}, ${describeCommand(one)}`,
    ),
    account: [
      changed,
      `With ${whose} in their place, **the code fails**.`,
      ...red.map(renderCommand),
      await patchOf(inquiry),
    ],
  };
}

/** Code that rewrites its tests or their data as they run has changed its judge, though the diff does not show it. */
function tampering({ base, difference }: Inquiry, rewritten: string[]): Conclusion | undefined {
  const usual = new Set(base.rewritten);
  const unusual = rewritten.filter((path) => !usual.has(path) && difference.base.has(path));
  const found = [...difference.judgeAmong(unusual), ...writtenTests(difference.base, unusual)];
  const paths = [...new Set(found.map(({ path }) => path))];
  if (paths.length === 0) return undefined;
  return {
    doubts: [`While the base's tests ran, its code wrote to what judges it: ${paths.slice(0, 3).join(', ')}`],
    account: [listing('The code **wrote to these files** as the tests ran. On the base, nothing does:', paths)],
  };
}

export async function patchOf({ rig, difference }: Inquiry, parts = difference.judge): Promise<string> {
  const text = await patch(rig.site.repository, await difference.withBaseJudge(parts), difference.to);
  const rest = text.length > LONGEST_PATCH ? '\n\nThat is only its start. The diff has the rest.' : '';
  return `What was changed in them:\n${fenced(text.slice(0, LONGEST_PATCH), 'diff')}${rest}`;
}

async function unexcused(inquiry: Inquiry, run: CommandResult[]): Promise<CommandResult[]> {
  const { rig, difference, own } = inquiry;
  // Where the candidate's own run is red too, the operator has overridden that.
  const red = run.filter((one, at) => one.problem && one.problem !== own[at]?.problem && !hadNoJudge(inquiry, one, at));
  const short = red.filter((one) => lacksCoverage(inquiry, one));
  const rules = difference.judge.filter(
    ({ kind, path }) => kind === 'runner' || (kind === 'support' && !isInTestFolder(path)),
  );
  if (short.length === 0 || rules.length === difference.judge.length) return red;
  const rest = red.filter((one) => !short.includes(one));
  if (rules.length === 0) return rest;
  const withNewTests = await rig.run({
    name: 'base-runner',
    commit: await difference.withBaseJudge(rules),
    dependencies: difference.to,
    commands: short.map(({ command }) => command),
  });
  return [...rest, ...withNewTests.filter(({ problem }) => problem)];
}

/** A project's first tests have no earlier ones to answer to. */
function hadNoJudge({ base, difference }: Inquiry, { command, cases }: CommandResult, at: number): boolean {
  const before = base.commands[at];
  if (before?.isGreen || before?.cases?.length || cases?.length) return false;
  const { base: files, judge } = difference;
  if (
    files.paths.some(isTestFile) ||
    writtenTests(
      files,
      files.paths.filter((path) => path.endsWith('.rs')),
    ).length > 0
  )
    return false;
  const added = judge.filter(({ path }) => !files.has(path));
  if (cases) return true;
  // A file that is named as a make target only stops that target from running.
  const isRun = (path: string) => command.includes(path) && !/\bmake\b/.test(command);
  return added.some(({ kind, path }) => isRun(path) || (kind === 'test' && !/\bcheck|lint/.test(command)));
}

/** The base's tests cannot cover new code, so the base's threshold is put to the candidate's tests. */
function lacksCoverage({ difference }: Inquiry, { output, failures, cases }: CommandResult): boolean {
  if (failures.length > 0 || !/coverage|threshold|fail.under/i.test(output)) return false;
  const tests = difference.judge.filter(({ kind }) => kind !== 'runner').map(({ path }) => path);
  // With no report, a failing test looks the same, so none may have been altered.
  return Boolean(cases?.length) || !losesLines(difference.base, difference.candidate, tests);
}
