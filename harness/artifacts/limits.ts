// What is handed in is refused past these. What a run has already stored is read whatever its size.
import { MalformedError } from './malformed.ts';

export const MOST = {
  tasks: 2000,
  taskListLines: 20_000,
  linesToATask: 2000,
  taskLineLength: 10_000,
  /** A command is one argument of a shell, and Linux takes 128 KiB. */
  checkLength: 30_000,
  levels: 32,
  findings: 200,
  frontMatterLines: 5000,
  frontMatterLength: 256 * 1024,
  tests: 500_000,
  reportLevels: 100,
  diagnosticLevels: 250,
} as const;

export function requireWithin(most: number, count: number, what: string, fix: string, line?: number): void {
  if (count > most)
    throw new MalformedError(`${line ? 'it' : 'It'} has ${count} ${what}, and the limit is ${most}. ${fix}`, line);
}
