import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readLedger } from '../../ledger/read.ts';
import { isFolder, pathsIn } from '../../system/disk-use.ts';
import { listFolder } from '../../system/files.ts';
import { plural } from '../../system/text.ts';
import type { RunStarted } from '../../workflow/events.ts';
import { hasRuns, latestRun, numberOf, runFolder, startedRuns } from '../runs.ts';
import { viewsFolder } from '../view-paths.ts';
import type { Line } from './folders.ts';

/** The stored state of another of the user's lines. `line.folder` is not its own, which nothing records. */
export interface OtherLine {
  line: Line;
  /** Where its repository was. */
  root: string;
}

export const stateFolderOf = (line: Line): string => dirname(line.runs);

function otherLines(own: Line): Line[] {
  const state = stateFolderOf(own);
  const movedTo = (other: string) =>
    Object.entries(own).map(([key, path]) => [key, dirname(path) === state ? join(other, basename(path)) : path]);
  return pathsIn(own.stateRoot)
    .filter((other) => other !== state && isFolder(other))
    .map((other) => Object.fromEntries(movedTo(other)));
}

function startIn(folder?: string): RunStarted | undefined {
  try {
    return folder ? (readLedger(folder).entries[0] as RunStarted) : undefined;
  } catch {
    // No such run, or a damaged one, which its own line reports.
    return undefined;
  }
}

/** The lines whose repository is no longer where their latest run found it. */
export const strandedLines = (own: Line): OtherLine[] =>
  otherLines(own).flatMap((line) => {
    const root = startIn(latestRun(line))?.repository.root;
    return root && !existsSync(root) ? { line, root } : [];
  });

/** Runs are stored under their line's path. A line with none, whose folder has views of some, was moved or copied. */
export function tellOfMove(own: Line, { notice }: { notice(text: string): void }): void {
  if (hasRuns(own)) return;
  const [id] = listFolder(viewsFolder(own))
    .filter(numberOf)
    .sort((a, b) => numberOf(b) - numberOf(a));
  if (!id) return;
  const makers = otherLines(own).flatMap((line) => {
    const start = startIn(runFolder(line, numberOf(id)));
    return start?.run === id ? { line, root: start.repository.root } : [];
  });
  const maker = makers.find(({ root }) => !existsSync(root)) ?? makers[0];
  if (!maker) return;
  const runs = plural(startedRuns(maker.line).length, 'run');
  const fix = existsSync(maker.root) ? 'use the line where it was' : 'move the project back';
  notice(
    `This line was moved or copied from ${maker.root}, and runs stay with the path where they began. ` +
      `To see, resume or deliver its ${runs}, ${fix}. What they landed is on their factory/ branches.`,
  );
}
