import { existsSync, lstatSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { type Confinement, type Overlay, TEMPORARY } from './confinement.ts';
import { isWithin, linksOnTheWay, realPath } from './paths.ts';
import { IS_ROOT, withinReach } from './root.ts';
import { type Rule, rulesOf } from './rules.ts';

const ISOLATION = `--unshare-user-try --unshare-pid --unshare-ipc --cap-drop ALL --die-with-parent --new-session
  --ro-bind / / --dev /dev --proc /proc`.split(/\s+/);

// Root needs no capability to change the kernel's settings, and some of them name a program to run outside.
const FOR_ROOT = IS_ROOT ? ['--ro-bind', '/proc/sys', '/proc/sys'] : [];

const ROOT: Rule = { path: '/', access: 'readable' };

/** The options that make bwrap enforce `confinement`. Every mount costs time, so none is made twice. */
export function bubblewrapOptions(confinement: Confinement): string[] {
  const { readable, writable, sockets, network, standIns = {}, overlays = [] } = confinement;
  const replaced = new Map(Object.entries(standIns).map(([path, standIn]) => [realPath(path), standIn]));
  const options = [...ISOLATION, ...FOR_ROOT, ...(network ? [] : ['--unshare-net'])];
  const mounted: Rule[] = [];
  const around = (path: string) => mounted.findLast((rule) => isWithin(path, rule.path)) ?? ROOT;
  const isBlank = ({ access }: Rule) => access === 'hidden' || access === 'temporary';
  const furnished = new Set<Rule>();

  const rules = rulesOf(confinement, withinReach, TEMPORARY);
  const indirect = [...readable, ...writable, ...sockets].filter((path) => (withinReach(path) ?? path) !== path);
  const links = new Map(indirect.flatMap(linksOnTheWay));
  const paths = [...rules.map(({ path }) => path), ...links.keys()];
  // Each bind has bwrap read the table of all mounts, so the empty folders that nothing lies in come last.
  const lastly: string[] = [];
  for (const rule of rules) {
    const { path, access } = rule;
    const outer = around(path);
    if (access === 'hidden' ? isBlank(outer) && !replaced.has(path) : access === outer.access) continue;
    // A mount point cannot be renamed. Any other folder could be, and the next process would find it unguarded.
    for (const folder of outer.access === 'writable' ? foldersBetween(outer.path, path) : []) {
      options.push('--bind', folder, folder);
      mounted.push({ path: folder, access: 'writable' });
    }
    if (isBlank(rule)) {
      const masking = access === 'hidden' ? mask(path, path, replaced.get(path)) : ['--tmpfs', path];
      const isLeaf = masking.includes('--tmpfs') && !paths.some((one) => one !== path && isWithin(one, path));
      (isLeaf ? lastly : options).push(...masking);
    } else options.push(access === 'writable' ? '--bind' : '--ro-bind-try', path, path);
    mounted.push(rule);
    // bwrap makes the folders on the way writable.
    if (dirname(path) !== outer.path) furnished.add(outer);
  }

  for (const [link, target] of links) if (isBlank(around(link))) options.push('--symlink', target, link);
  const hidden = mounted.filter(({ access }) => access === 'hidden');
  for (const overlay of overlays) options.push(...layer(overlay, hidden));
  for (const rule of hidden) if (furnished.has(rule)) options.push('--remount-ro', rule.path);
  return [...options, ...lastly];
}

function foldersBetween(outer: string, path: string): string[] {
  const parent = dirname(path);
  return parent.length > outer.length ? [...foldersBetween(outer, parent), parent] : [];
}

function mask(path: string, at: string, standIn = '/dev/null'): string[] {
  return existsSync(`${path}/`) ? ['--perms', '0555', '--tmpfs', at] : ['--ro-bind', standIn, at];
}

/** What is hidden in a lower folder must not show through. */
function layer({ folder, over, work }: Overlay, hidden: Rule[]): string[] {
  const masks = over.flatMap((lower, depth) =>
    hidden.flatMap(({ path }) => {
      const name = isWithin(path, lower) && relative(lower, path);
      const shows = name && ![folder, ...over.slice(0, depth)].some((higher) => covers(higher, name));
      return shows ? mask(path, join(folder, name)) : [];
    }),
  );
  const sources = over.toReversed().flatMap((lower) => ['--overlay-src', lower]);
  return [...sources, '--overlay', folder, work, folder, ...masks];
}

/** Anything but a folder hides what lies below it. If that is a link, a mask would follow it. */
function covers(layer: string, name: string): boolean {
  const [first = '', ...rest] = name.split('/');
  const stats = lstatSync(join(layer, first), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats !== undefined;
  return rest.length > 0 && covers(join(layer, first), rest.join('/'));
}
