import { randomUUID } from 'node:crypto';
import { concernedTestFiles, isDocument, loadersAmong } from '../../artifacts/suite/concerned.ts';
import { type ControlRun, isPlainlyRefused, planControl, readControl } from '../../artifacts/suite/control.ts';
import { isTestFile } from '../../artifacts/suite/test-paths.ts';
import { isReportedAs, type WrittenTest } from '../../artifacts/suite/written-tests.ts';
import { readTail } from '../../system/files.ts';
import { plural } from '../../system/text.ts';
import type { CommandResult } from '../verification.ts';
import { type Conclusion, type Inquiry, listing } from './conclusion.ts';
import { casesOf } from './known-results.ts';
import { isNewIn } from './new-tests.ts';

const LONGEST_OUTPUT_BYTES = 32_000_000;
const NOT_SHOWN: Conclusion = { missing: ['control'] };

/** Makes the tests that the change could affect fail, to show that the runner still says so. */
export async function tryControl(inquiry: Inquiry): Promise<Conclusion> {
  const { rig, difference, base } = inquiry;
  const { candidate, changed, from, to } = difference;
  const concerned = concernedTestFiles(candidate, changed, failedOnBase(inquiry));
  if (changed.every(isDocument)) return {};
  const seed = randomUUID();
  const runsFirst = worthRunning(inquiry, concerned);
  const control = planControl(candidate, concerned, rig.verify, seed, runsFirst);
  if (!control) return NOT_SHOWN;

  const commands = rig.testCommands;
  const runs = asRuns(await rig.run({ name: 'control', commit: to, dependencies: to, edits: control.edits, commands }));
  const shown = {
    account: [`The runner can still say no: it failed when ${plural(control.size, 'test')} had been made to.`],
  };
  if (isPlainlyRefused(control, runs)) return shown;

  // What looks wrong may be this project's way, so the same is tried with none of the candidate's code or runner.
  const tests = difference.judge.filter(
    ({ kind, path }) => kind === 'test' && (candidate.has(path) || isTestFile(path)),
  );
  const commit = await difference.withBaseCode(tests);
  const edits = planControl(await rig.filesOf(commit), concerned, rig.verify, seed, runsFirst)?.edits;
  const canRun = edits && !(await rig.lay(commit, from));
  const reference = canRun ? await rig.run({ name: 'control-base', commit, dependencies: from, edits, commands }) : [];
  const isGreen = commands.map((command) => base.commands[rig.verify.indexOf(command)]?.isGreen ?? false);
  const isNew = (path: string) => !difference.base.has(path);
  const { faults, isShown, doubt } = readControl(control, runs, { runs: asRuns(reference), isGreen, isNew });
  if (doubt) return { ...NOT_SHOWN, doubts: [doubt] };
  if (faults.length === 0) return isShown ? shown : NOT_SHOWN;
  return {
    problems: [`the runner can no longer say no. With tests made to fail: ${faults[0]}`],
    account: [
      'Each test that the change could affect was given a false assertion. On the base, that fails it.',
      listing(
        'On this code it does not, so something in the change exits early, patches assertions, or rewrites results:',
        faults,
      ),
    ],
  };
}

const failedOnBase = ({ base }: Inquiry) => casesOf(base.commands).filter(({ status }) => status === 'failed');

/** Code may subvert the runner only once it is called, so the tests that load it do their work before they fail. */
function worthRunning(inquiry: Inquiry, concerned: string[]): (test: Pick<WrittenTest, 'path' | 'name'>) => boolean {
  const { difference } = inquiry;
  const { candidate, addedCode, testFiles } = difference;
  const loaders = new Set(addedCode.isInert ? [] : loadersAmong(candidate, concerned, addedCode.paths));
  const [isNew, failed] = [isNewIn(difference), failedOnBase(inquiry)];
  return (test) =>
    loaders.has(test.path) ||
    (testFiles.includes(test.path) && isNew(test)) ||
    failed.some((one) => isReportedAs(test, one));
}

const asRuns = (results: CommandResult[]): ControlRun[] =>
  results.map(({ command, exitCode, cases, log, output }) => ({
    command,
    exitCode,
    cases,
    output: log ? readTail(log, LONGEST_OUTPUT_BYTES) : output,
  }));
