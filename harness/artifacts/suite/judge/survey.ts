import type { Change } from '../judge-files.ts';
import { nameOf } from '../tree.ts';
import {
  isInProductFolder,
  isInToolFolder,
  isLoadedByTools,
  languageOf,
  looksLikeCheck,
  MANIFESTS,
  soundsLikeAnswers,
  soundsLikeCheck,
} from './conventions.ts';
import { isTaskCheck, isVerifier } from './executed.ts';
import { imports } from './mentions.ts';
import { folderOf, foldersAbove, memoized } from './paths.ts';
import { type Execution, reachOf } from './reach.ts';
import { settingsLoad } from './settings.ts';
import { type Tree, treeOf } from './tree.ts';

export type Survey = ReturnType<typeof surveyOf>;

/** What the commands of one change run and load. */
export function surveyOf(change: Change) {
  const base = treeOf(change.base, change.base.paths);
  // Only a changed file can have begun to use a new one.
  const candidate = treeOf(change.candidate, change.changed);
  /** A file that the base has is what the base makes of it, whatever the candidate does with it. */
  const treeFor = (path: string) => (change.base.has(path) ? base : candidate);
  const judging = (decide: (execution: Execution, tree: Tree) => boolean) => (execution: Execution) => {
    const { path, earlier } = execution;
    const tree = treeFor(path);
    return change.ruling(path) ?? (decide(execution, tree) && !tree.isShipped(path, (user) => earlier.has(user)));
  };
  const verify = reachOf(change.verify, change, judging(isVerifier), () => true);
  const checks = reachOf(change.checks, change, judging(isTaskCheck), soundsLikeCheck);
  const scripts = new Set([...verify.executed, ...checks.executed]);
  const given = [...verify.settings, ...checks.settings];

  const byFolder = memoized((folder) =>
    change.base.paths.filter(
      (path) => folderOf(path) === folder && (MANIFESTS.includes(nameOf(path)) || base.byConvention(path) === 'runner'),
    ),
  );
  const tools = memoized(() => change.base.paths.filter((path) => isInToolFolder(path) && languageOf(path)));
  const isHelper = (path: string) => isInToolFolder(path) || (looksLikeCheck(path) && !isInProductFolder(path));

  /** The scripts, and the tools that they import in turn. */
  const loaders = memoized(() => {
    const all = new Set([...scripts, ...given].filter((path) => (languageOf(path) ?? 'shell') !== 'shell'));
    for (const from of all) for (const tool of tools('')) if (imports(from, base.read(from), tool)) all.add(tool);
    return [...all];
  });

  /** Whether a script or settings of the judge's load it. */
  function isLoaded(path: string): boolean {
    if (given.includes(path)) return true;
    const isImported = (from: string) => languageOf(path) !== 'shell' && imports(from, base.read(from), path);
    if (languageOf(path) && isHelper(path) && loaders('').some(isImported)) return true;
    const settings = [...given, ...foldersAbove(path).flatMap(byFolder)];
    const isSettings = (from: string) =>
      from !== path && (isLoadedByTools(from) || !/lock|ignore$|^setup\.py/.test(from));
    return settings.some((from) => isSettings(from) && settingsLoad(from, base.read(from), path));
  }

  /** Whether the task's checks rest on it, besides looking at it. */
  const isNeededByChecks = (path: string) =>
    soundsLikeAnswers(path) ||
    checks.makefiles.has(path) ||
    (nameOf(path) === 'package.json' && checks.scripts.size > 0);

  return {
    change,
    base,
    treeFor,
    verify,
    checks,
    scripts,
    checkers: () => loaders('').filter(looksLikeCheck),
    isLoaded,
    isNeededByChecks,
  };
}
