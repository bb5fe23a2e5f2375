import type { Files } from './files.ts';
import { isSample } from './judge/conventions.ts';
import { inlineTests, projectFileSplitter } from './judge/mixed-files.ts';
import { isInNewWorkspace } from './judge/new-workspace.ts';
import { foldersAbove } from './judge/paths.ts';
import { type Survey, surveyOf } from './judge/survey.ts';
import { wholeKindOf } from './judge/whole-files.ts';

export interface Change {
  base: Files;
  candidate: Files;
  /** Every path that differs, links and submodules included. */
  changed: string[];
  /** The line's `verify` commands. */
  verify: string[];
  /** The task's `check` commands. */
  checks: string[];
  /** The operator's word on a path: true for the judge's, false for the code's. */
  ruling(path: string): boolean | undefined;
}

/** A changed path that judges the code, and is not the code itself. */
export interface JudgeChange {
  path: string;
  /** `test` holds tests; `support` is their helpers and data; `runner` is scripts and configuration. */
  kind: 'test' | 'support' | 'runner';
  /** Set for a file that is part code and part judge, such as package.json: each side's code with the other's judge. */
  mixed?: { withBaseJudge: string; withBaseCode: string };
  /** The task's checks search it and do not run it: changing it is the task, so they need the candidate's. */
  isTaskSubject?: true;
}

function judgePartOf(path: string, survey: Survey): Omit<JudgeChange, 'path'> | undefined {
  const ruling = survey.change.ruling(path);
  if (ruling === false) return undefined;
  if (ruling)
    return { kind: survey.treeFor(path).byConvention(path) ?? (survey.scripts.has(path) ? 'runner' : 'support') };
  if (isInNewWorkspace(path, survey.change)) return undefined;
  const split = isSample(path) ? undefined : projectFileSplitter(path, survey);
  if (split) return split();
  const kind = wholeKindOf(path, survey);
  return kind ? { kind } : inlineTests(path, survey);
}

/** The changed paths that decide whether the code is right, and are not shipped as the product. */
export function judgeChanges(change: Change): JudgeChange[] {
  const survey = surveyOf(change);
  const { inspected, executed } = survey.checks;
  const found = new Map(change.changed.map((path) => [path, judgePartOf(path, survey)]));
  // A file or a link may have taken the place of a folder of the judge's.
  const folders = new Set(
    change.changed.filter((path) => found.get(path) && change.base.has(path)).flatMap(foldersAbove),
  );

  return change.changed.flatMap((path): JudgeChange | [] => {
    const part = found.get(path);
    if (!part) return folders.has(path) && change.ruling(path) !== false ? { path, kind: 'support' } : [];
    const isTaskSubject = inspected.has(path) && !executed.has(path) && !survey.isNeededByChecks(path);
    return { path, ...part, ...(isTaskSubject && { isTaskSubject }) };
  });
}
