import { lstatSync } from 'node:fs';
import { fromProject } from '../../system/repository.ts';
import type { CommandResult } from '../verification.ts';
import type { Rig } from './rig.ts';

/** The files of `commit` that a run wrote to or removed, even if it put them back. Ask before the next run. */
export async function rewrittenBy([first]: CommandResult[], rig: Rig, commit: string): Promise<string[]> {
  const since = first?.startedAt ?? Number.POSITIVE_INFINITY;
  const paths = (await rig.filesOf(commit)).whole.paths.map((path) => fromProject(rig.site.repository, path));
  return paths.filter((path) => {
    try {
      return lstatSync(rig.fileAt(path)).ctimeMs > since + 1;
    } catch {
      // A name that is not UTF-8 cannot be found by its decoded form.
      return !path.includes('\uFFFD');
    }
  });
}
