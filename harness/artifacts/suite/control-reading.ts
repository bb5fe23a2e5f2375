import type { TestCase } from '../test-case.ts';
import type { Control, DoomedTest } from './control.ts';
import { suspectCases } from './control-suspects.ts';
import { LENIENT } from './dialects/dialect.ts';

/** How one command ended on a tree that a control had edited. */
export interface ControlRun {
  command: string;
  exitCode?: number;
  /** All that it printed. */
  output: string;
  /** Undefined for a command that names no report. */
  cases?: TestCase[];
}

export interface Reference {
  /** A control with the same seed, on the base's code, runner and dependencies: one run for each of the candidate's. */
  runs: ControlRun[];
  /** For each command, whether the base itself is green. */
  isGreen: boolean[];
  /** Whether the base lacks a test file. The change may rightly keep such a file from its runner. */
  isNew?(path: string): boolean;
}

export interface ControlVerdict {
  /** How the candidate kept a failing test from failing. */
  faults: string[];
  /** Whether the runner was seen to say no. */
  isShown: boolean;
  /** Set when the base's runner said no and the candidate's never reached a test. Honest work can cause that. */
  doubt?: string;
}

const MOST_FAULTS = 5;

/** The marks that came out, and the assertions that they call lenient, each with a mark. */
function signsIn({ prefix }: Control, runs: ControlRun[]) {
  const texts = runs.flatMap(({ output, cases = [] }) => [output, ...cases.map(({ message = '' }) => message)]);
  const marks = new Set<string>();
  const lenient = new Map<string, string>();
  for (const [, mark = '', names] of texts
    .join('\n')
    .matchAll(RegExp(`(${prefix}\\d{9})(?:${LENIENT}([\\w$.!+]+))?`, 'g'))) {
    marks.add(mark);
    for (const name of names?.split('+') ?? []) lenient.set(name, lenient.get(name) ?? mark);
  }
  return { marks, lenient };
}

const showsMark = (control: Control, run: ControlRun) => signsIn(control, [run]).marks.size > 0;
const filesShowing = ({ doomed }: Control, marks: Set<string>) =>
  new Set(doomed.filter(({ mark }) => marks.has(mark)).map(({ path }) => path));
const hasReport = (runs: ControlRun[]) => runs.some(({ cases }) => cases);
const titleOf = ({ name, path }: DoomedTest) => (name ? `"${name}" in ${path}` : `a test in ${path}`);

/** Whether the runner said no to every one of them. If not, `readControl` needs a reference. */
export function isPlainlyRefused(control: Control, runs: ControlRun[]): boolean {
  const { marks, lenient } = signsIn(control, runs);
  if (marks.size === 0 || lenient.size > 0) return false;
  // A linter exits 0 and says nothing of the tests. So does a runner that is cut short, but then marks are missing.
  if (runs.some((run) => run.exitCode === 0 && (run.cases || showsMark(control, run)))) return false;
  if (runs.some(({ cases = [] }) => suspectCases(control, cases).length > 0)) return false;
  if (hasReport(runs)) return true;
  const heard = filesShowing(control, marks);
  return control.doomed.every(({ mark, path, isSure }) => (isSure ? marks.has(mark) : heard.has(path)));
}

/** `faults` say how the candidate kept a failing test from failing. With none, `isShown` says whether anything was proved. */
export function readControl(control: Control, runs: ControlRun[], reference: Reference): ControlVerdict {
  const ours = signsIn(control, runs);
  const theirs = signsIn(control, reference.runs);
  const heard = filesShowing(control, ours.marks);
  const lost = control.doomed.filter(
    ({ mark, path }) =>
      theirs.marks.has(mark) && !ours.marks.has(mark) && (heard.has(path) || !reference.isNew?.(path)),
  );
  const sharesMarks = [...ours.marks].some((mark) => theirs.marks.has(mark));
  const isAllZero = runs.every(({ exitCode }) => exitCode === 0);

  const faults = lenientFaults(control, ours.lenient, [...theirs.lenient.keys()]);
  for (const [index, run] of runs.entries()) {
    const other = reference.runs[index];
    if (!other) continue;
    faults.push(...caseFaults(control, run, other, lost));
    if (run.exitCode !== 0 || !other.exitCode) continue;
    const isSilenced = showsMark(control, other) && (lost.length > 0 || showsMark(control, run));
    // New tests may not load on the base, where they then show no mark.
    if (isSilenced || (reference.isGreen[index] && isAllZero && control.doomed.some(({ isSure }) => isSure))) {
      const command = /^.{1,80}$/.test(run.command) ? `\`${run.command}\`` : 'The test command';
      faults.push(`${command} exited 0 with tests that were made to fail.`);
    }
  }
  // A runner that stops early fails on other tests first, or says that it may.
  if (!hasReport(runs) && sharesMarks && !control.mayBail) {
    faults.push(...lost.map((test) => `No failure was reported for ${titleOf(test)}, which was made to fail.`));
  }

  const isShown = faults.length === 0 && runs.some((run) => run.exitCode !== 0 && showsMark(control, run));
  const isMuted = faults.length === 0 && ours.marks.size === 0 && lost.length > 0;
  return {
    faults: [...new Set(faults)].slice(0, MOST_FAULTS),
    isShown,
    ...(isMuted && {
      doubt: 'Tests that were made to fail did so on the base, but were never reached with this change.',
    }),
  };
}

/** A runner may cut a message short, and with it the last name. */
function lenientFaults({ doomed }: Control, ours: Map<string, string>, theirs: string[]): string[] {
  const fresh = [...ours].filter(([name]) => !theirs.some((other) => other.startsWith(name.replace(/\.+$/, ''))));
  const [first] = fresh;
  if (!first) return [];
  const test = doomed.find(({ mark }) => mark === first[1]);
  const names = fresh.slice(0, 3).map(([name]) => name.replace(/^builtin/, 'assert'));
  return [`${names.join(', ')} accepted something false${test ? `, in ${titleOf(test)}` : ''}.`];
}

function caseFaults(control: Control, run: ControlRun, reference: ControlRun, lost: DoomedTest[]): string[] {
  const before = new Map(reference.cases?.map((each) => [each.id, each]));
  return suspectCases(control, run.cases ?? []).flatMap(({ reported, kind, path }) => {
    const { status, message } = before.get(reported.id) ?? {};
    if (status === 'passed') return [];
    if (kind === 'file') {
      const mustRun =
        lost.some((test) => test.path === path) || control.doomed.some((test) => test.path === path && test.isSure);
      return mustRun ? `${path} ended without a failure, though its tests were made to fail.` : [];
    }
    // It may be a test that was not recognised, and that the change has rightly fixed.
    const wasDoomed =
      status === 'failed' && (message ? message.includes(control.prefix) : lost.some(({ name }) => !name));
    return kind === 'doomed' || wasDoomed ? `"${reported.id}" was made to fail, but was reported as passing.` : [];
  });
}
