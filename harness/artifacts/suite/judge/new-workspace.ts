import type { Change } from '../judge-files.ts';
import { languageOf } from './conventions.ts';
import { packageIn } from './package-json.ts';
import { foldersAbove, globPattern, isUnder, joined } from './paths.ts';

/** A new member of the base's npm workspaces has no judge but its own, and without it `npm test` would fail there. */
export function isInNewWorkspace(path: string, { base, candidate }: Change): boolean {
  if (base.has(path) || (languageOf(path) ?? 'script') !== 'script' || path.includes('node_modules/')) return false;
  const folder = foldersAbove(path).find((one) => candidate.has(joined(one, 'package.json')));
  if (!folder || base.has(joined(folder, 'package.json'))) return false;
  const listed = JSON.stringify(packageIn(candidate, '').workspaces ?? '') + candidate.read('pnpm-workspace.yaml');
  const hasWorkspaces = 'workspaces' in packageIn(base, '') || base.has('pnpm-workspace.yaml');
  const isMember = (listed.match(/[\w@./*-]+/g) ?? []).some((glob) => globPattern(joined('', glob)).test(folder));
  return hasWorkspaces && isMember && !base.paths.some((one) => isUnder(one, folder));
}
