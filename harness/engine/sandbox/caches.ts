import { existsSync, statSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { inRealHome } from '../../agents/home/real-home.ts';
import { isFolder } from '../../system/disk-use.ts';
import { makeFolder, remove } from '../../system/files.ts';
import { projectIn } from '../../system/repository.ts';
import { type Overlay, TEMPORARY } from '../../system/sandbox/confinement.ts';
import { canOverlay } from '../../system/sandbox/overlay-trial.ts';
import { isWithin, namesIn, placeOf, realPath } from '../../system/sandbox/paths.ts';
import { layersOf, seedCaches } from './cache-layers.ts';
import { perConfig } from './per-config.ts';
import type { Needs, Place } from './policy.ts';
import { commandsOf } from './project.ts';
import { BROWSERS, type Cache, caches, cacheVariables } from './toolchains.ts';

const cachesOf = perConfig(({ config }: Place) =>
  caches().map((cache) => ({ ...cache, isNamed: cache.signs.test(commandsOf(config).join('\n')) })),
);

/** Readies a checkout's private caches for one process. `links` are to be made among them. */
export function openCaches(site: Place, needs: Needs, links: Record<string, string>) {
  const { line } = site;
  seedCaches(line, needs.home);
  const layers = layersOf(line, needs.home);
  const own = placeOf(makeFolder(layers.own));
  const top = join(needs.home, 'code');
  const clues = [...needs.lines, ...[...new Set([top, projectIn(site.repository, top)])].flatMap(namesIn)].join('\n');
  const used = cachesOf(site).flatMap(({ name, signs, isNamed }) => (isNamed || signs.test(clues) ? name : []));

  // An overlay takes half a millisecond, which only an agent's call can spare for a toolchain that may go unused.
  const usersOwn = (cache: Cache) => {
    const real = (needs.kind === 'agent' || used.includes(cache.name)) && realPath(cache.real);
    const isFit = real && !isWithin(own, real) && statSync(real).uid === process.getuid?.();
    return isFit && canOverlay(line.caches, real) ? [real] : [];
  };
  const downloads = [layers.installed, layers.shared].map((layer) => ({ layer, names: namesIn(layer) }));
  const overlays = cachesOf(site).flatMap((cache): Overlay[] => {
    const kept = downloads
      .flatMap(({ layer, names }) => (names.includes(cache.name) ? join(layer, cache.name) : []))
      .filter(isFolder);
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
    ...cacheVariables(own, (wanted) => used.includes(wanted)),
    TMPDIR: TEMPORARY[0] ?? folderAt(join(own, 'tmp')),
  };
  return { folder: own, overlays, env };
}

/** An earlier process may have left a link there, to have the engine write or mount somewhere else. */
function folderAt(path: string): string {
  if (isFolder(path)) return path;
  remove(path);
  return makeFolder(path);
}
