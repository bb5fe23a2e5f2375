import { relative } from 'node:path';
import picomatch from 'picomatch';
import { scriptOf } from '../../agents/readiness.ts';
import { changedFiles } from '../../system/diff.ts';
import type { Turn } from '../perform.ts';

/** The paths that this step changed and may not. The line, its agents' scripts and the task list are never a worker's. */
export async function editsOutside({ run, site, frame: { scope }, step }: Turn): Promise<string[]> {
  const changed = await changedFiles(run.repository, scope.accepted, scope.candidate.tree);
  const { root } = run.repository;
  const { taskFile } = run.state.start;
  const line = relative(root, run.line.folder);
  const lineFolders = line ? [`${line}/`] : ['line.yaml/', 'workflows/', 'gates/', 'personas/'];
  const files = [taskFile && relative(root, taskFile.path), ...Object.values(site.config.agents).map(scriptOf)];
  const isJudge = (path: string) => files.includes(path) || lineFolders.some((folder) => `${path}/`.startsWith(folder));

  const globs = (patterns: string[]) =>
    picomatch(
      patterns.flatMap((glob) => [glob, `${glob.replace(/\/$/, '')}/**`]),
      { dot: true },
    );
  const allowed = globs(step.edits.filter((glob) => !glob.startsWith('!')));
  const excluded = globs(step.edits.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  return changed.map(({ path }) => path).filter((path) => isJudge(path) || !allowed(path) || excluded(path));
}
