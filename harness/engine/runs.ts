import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { headPath, type Log, readLedger } from '../ledger/read.ts';
import { messageOf, UsageError } from '../system/errors.ts';
import { listFolder } from '../system/files.ts';
import { lockHolder } from '../system/lock.ts';
import { fold } from '../workflow/fold.ts';
import type { RunState } from '../workflow/state.ts';
import type { Line } from './line/folders.ts';

/** A run's id is its number and a few words of its goal, such as 3-reject-expired-tokens. */
export const numberOf = (id: string): number => Number.parseInt(id, 10);

export const runFolder = (line: Line, number: number) => join(line.runs, String(number));

export const lockFolder = (folder: string) => join(folder, 'lock');

export const watchLock = (line: Line) => join(line.runs, 'watch');

/** The numbers taken so far, highest first. */
export const runNumbers = (line: Line): number[] =>
  listFolder(line.runs)
    .map(Number)
    .filter(Number.isInteger)
    .sort((a, b) => b - a);

/** Whether a run got as far as its first record. One whose head is lost has, and is then reported as damaged. */
export const hasStarted = (folder: string): boolean => existsSync(headPath(folder)) || existsSync(join(folder, 'logs'));

/** The folders of the runs that have started, latest first. */
export const startedRuns = (line: Line): string[] =>
  runNumbers(line)
    .map((number) => runFolder(line, number))
    .filter(hasStarted);

/** The first is tried first, so that a line of thousands is not listed just for this. */
export const hasRuns = (line: Line): boolean => hasStarted(runFolder(line, 1)) || latestRun(line) !== undefined;

export function latestRun(line: Line): string | undefined {
  const number = runNumbers(line).find((one) => hasStarted(runFolder(line, one)));
  return number === undefined ? undefined : runFolder(line, number);
}

/** The folder of the run with this id, number or branch, or of the latest. */
export function findRun(line: Line, name?: string): string {
  const folder =
    name === undefined ? latestRun(line) : runFolder(line, numberOf(name.replace(/^factory(-run)?\//, '')));
  if (folder && hasStarted(folder)) return folder;
  if (!name) throw new UsageError('This line has no runs yet. Start one: dark-factory run "GOAL"');
  throw new UsageError(`This line has no run "${name}". List its runs: dark-factory status --all`);
}

export interface RunRecord extends Log {
  line: Line;
  folder: string;
  state: RunState;
  /** The process that is driving it, if any. */
  owner?: number;
}

/** The line's runs, latest first, each made into what `use` returns. One that cannot be read is reported, and hides no other. */
export const mapRuns = <T>(line: Line, notice: (text: string) => void, use: (record: RunRecord) => T): T[] =>
  startedRuns(line).flatMap((folder) => {
    try {
      return [use(readRun(line, folder))];
    } catch (error) {
      notice(messageOf(error));
      return [];
    }
  });

/** Reads a run without locking it. */
export function readRun(line: Line, folder: string): RunRecord {
  // In this order, a run that ends meanwhile is never taken for an interrupted one.
  const owner = lockHolder(lockFolder(folder))?.pid;
  const log = readLedger(folder);
  return { ...log, line, folder, state: fold(log.entries), owner };
}
