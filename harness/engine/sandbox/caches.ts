import { existsSync, lstatSync, statSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { inRealHome } from '../../agents/home/real-home.ts';
import { listFolder, makeFolder, remove } from '../../system/files.ts';
import { type Overlay, TEMPORARY } from '../../system/sandbox/confinement.ts';
import { canOverlay } from '../../system/sandbox/overlay-trial.ts';
import { isWithin, placeOf, realPath } from '../../system/sandbox/paths.ts';
import type { Line } from '../line/folders.ts';
import { layersOf, seedCaches } from './cache-layers.ts';
import type { Needs } from './policy.ts';
import { BROWSERS, type Cache, caches, cacheVariables } from './toolchains.ts';

/** Readies a checkout's private caches for one process. `links` are to be made among them. */
export function openCaches(line: Line, needs: Needs, links: Record<string, string>) {
  seedCaches(line, needs.home);
  const layers = layersOf(line, needs.home);
  const own = placeOf(makeFolder(layers.own));
  const clues = [...needs.lines, ...listFolder(join(needs.home, 'code'))].join('\n');
  const used = caches().filter(({ signs }) => signs.test(clues));

  // An overlay takes half a millisecond, which only an agent's call can spare for a toolchain that may go unused.
  const usersOwn = (cache: Cache) => {
    const real = (needs.kind === 'agent' || used.some(({ name }) => name === cache.name)) && realPath(cache.real);
    const isFit = real && !isWithin(own, real) && statSync(real).uid === process.getuid?.();
    return isFit && canOverlay(line.caches, real) ? [real] : [];
  };
  const overlays = caches().flatMap((cache): Overlay[] => {
    const kept = [layers.installed, layers.shared].map((layer) => join(layer, cache.name)).filter(isFolder);
    const over = [...(kept.length > 0 && canOverlay(line.caches) ? kept : []), ...usersOwn(cache)];
    if (over.length === 0) return [];
    return [
      { folder: folderAt(join(own, cache.name)), over, work: makeFolder(join(dirname(own), 'work', cache.name)) },
    ];
  });

  const isBare = !overlays.some(({ folder }) => basename(folder) === '.cache');
  const browsers = (isBare ? BROWSERS : [])
    .map((name) => `.cache/${name}`)
    .filter((path) => existsSync(inRealHome(path)));
  for (const [place, target] of [
    ...Object.entries(links),
    ...browsers.map((path) => [path, inRealHome(path)] as const),
  ]) {
    const link = join(folderAt(join(own, dirname(place))), basename(place));
    remove(link);
    symlinkSync(target, link);
  }
  const env = {
    ...cacheVariables(own, (wanted) => used.some(({ name }) => name === wanted)),
    TMPDIR: TEMPORARY[0] ?? folderAt(join(own, 'tmp')),
  };
  return { folder: own, overlays, env };
}

const isFolder = (path: string) => lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** An earlier process may have left a link there, to have the engine write or mount somewhere else. */
function folderAt(path: string): string {
  if (isFolder(path)) return path;
  remove(path);
  return makeFolder(path);
}
