import { type Change, type JudgeChange, judgeChanges } from '../../artifacts/suite/judge-files.ts';
import { fromProject, fromTop, type Repository } from '../../system/repository.ts';
import type { TreeFiles } from '../../system/tree-files.ts';
import { inProject } from '../line/site.ts';

const isOutside = (path: string) => path.startsWith('../');

/**
 * The changed paths that judge a project. One in a subfolder is read as if it were a repository of its own.
 * The whole repository is then read for what lies outside it, and for what scripts and settings there load from it.
 */
export function judgeOfProject(repository: Repository, change: Change & Record<'base' | 'candidate', TreeFiles>) {
  if (!repository.project) return judgeChanges(change);
  const inside = judgeChanges({ ...change, changed: change.changed.filter((path) => !isOutside(path)) });
  const fromAbove = judgeChanges({
    base: change.base.whole,
    candidate: change.candidate.whole,
    changed: change.changed.map((path) => fromTop(repository, path)),
    verify: change.verify.map((line) => inProject(repository, line)),
    checks: change.checks.map((line) => inProject(repository, line)),
    ruling: (path) => change.ruling(fromProject(repository, path)),
  }).map((part): JudgeChange => ({ ...part, path: fromProject(repository, part.path) }));
  const known = new Set(inside.map(({ path }) => path));
  return [
    ...inside,
    ...fromAbove.filter(({ path, kind }) => isOutside(path) || (kind === 'runner' && !known.has(path))),
  ];
}
