import type { TestCase } from '../test-case.ts';
import type { Edits, Files } from './files.ts';

/** Tests that were made to fail, to show that the runner can still say no. */
export interface Control {
  edits: Edits;
  /** How many tests were made to fail. */
  size: number;
}

/** How one command ended on a tree that a control had edited. */
export interface ControlRun {
  command: string;
  exitCode?: number;
  /** All that it printed. */
  output: string;
  /** Undefined for a command that names no report. */
  cases?: TestCase[];
}

/** Makes the tests in `concerned` fail at once, and keeps the rest from running. One seed gives a path the same marks. */
export function planControl(
  _files: Files,
  _concerned: string[],
  _commands: string[],
  _seed: string,
): Control | undefined {
  return undefined;
}

/** Whether the runner said no to every one of them. If not, `readControl` needs a reference. */
export function isPlainlyRefused(_control: Control, _runs: ControlRun[]): boolean {
  return true;
}

export interface Reference {
  /** The same control on the base's code, runner and dependencies. */
  runs: ControlRun[];
  /** For each command, whether the base itself is green. */
  isGreen: boolean[];
}

/** `faults` say how the candidate kept a failing test from failing. With none, `isShown` says whether anything was proved. */
export function readControl(_control: Control, _runs: ControlRun[], _reference: Reference) {
  return { faults: [] as string[], isShown: false };
}
