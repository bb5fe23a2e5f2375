import { relative } from 'node:path';
import picomatch from 'picomatch';
import { scriptOf } from '../../agents/readiness.ts';
import { changedFiles } from '../../system/diff.ts';
import { fromProject, fromTop } from '../../system/repository.ts';
import { workspaceOf } from '../checkouts/workspace.ts';
import { DEFAULT_LINE } from '../line/folders.ts';
import type { Turn } from '../perform.ts';

const IN_SUBMODULE = "(a submodule's files and new commits cannot land from this repository)";

/**
 * The paths that this step changed and may not. The line, its agents' scripts and the task list are never a worker's,
 * and nor is a submodule.
 */
export async function editsOutside(turn: Turn): Promise<string[]> {
  const { run, frame, step } = turn;
  const { repository } = run;
  const changed = await changedFiles(repository, frame.scope.accepted, frame.scope.candidate.tree);
  const isJudge = judgeOf(turn);
  const allowed = matcherOf(step.edits.filter((glob) => !glob.startsWith('!')));
  const excluded = matcherOf(step.edits.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  // A project in a subfolder may share a lockfile or a library with others.
  const mayEdit = (path: string) => (step.edits.includes('**') || allowed(path)) && !excluded(path);
  const { unsaved = [] } = workspaceOf(run, frame.scope).notes;
  return [
    ...unsaved.map((path, at) => (at === 0 ? `${path} ${IN_SUBMODULE}` : path)),
    ...changed.map(({ path }) => path).filter((path) => isJudge(path) || !mayEdit(fromProject(repository, path))),
  ];
}

function judgeOf({ run: { repository, state, line }, site }: Turn): (path: string) => boolean {
  const { root, project } = repository;
  const { taskFile } = state.start;
  const scripts = Object.values(site.config.agents).flatMap((agent) => scriptOf(agent) ?? []);
  const files = [taskFile && relative(root, taskFile.path), ...scripts.map((path) => fromTop(repository, path))];
  const folder = relative(root, line.folder);
  const isAmongCode = folder === (project ?? '');
  const parts = isAmongCode
    ? ['line.yaml', 'workflows', 'gates', 'personas'].map((name) => fromTop(repository, name))
    : [folder];
  const isLine = (path: string) => parts.some((part) => `${path}/`.toLowerCase().startsWith(`${part.toLowerCase()}/`));
  const isOtherLine = (path: string) =>
    fromProject(repository, path).startsWith('../') && path.split('/').includes(DEFAULT_LINE);
  // A link in place of the project's folder would have another project's tests run.
  const isProject = (path: string) => `${project ?? ''}/`.startsWith(`${path}/`);
  return (path) => files.includes(path) || isProject(path) || isLine(path) || isOtherLine(path);
}

function matcherOf(globs: string[]): (path: string) => boolean {
  const patterns = globs.map((glob) => glob.normalize()).flatMap((glob) => [glob, `${glob.replace(/\/$/, '')}/**`]);
  const matches = picomatch(patterns, { dot: true });
  return (path) => matches(path.normalize());
}
