import { lstatSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Checkout } from '../../system/checkout.ts';

// Merely running the project's code writes to these.
const CACHES = /^(__pycache__|\.cache|\.vite(st|-temp)?|\.pytest_cache)$/;

/** Changes whenever a file that `setup` left in the checkout is written, added or removed. */
export function keptStamp({ folder, notes }: Checkout): string {
  let [files, latest] = [0, 0];
  function visit(path: string): void {
    const stats = CACHES.test(basename(path)) ? undefined : lstatSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) for (const name of readdirSync(path)) visit(join(path, name));
    else if (stats) [files, latest] = [files + 1, Math.max(latest, stats.ctimeMs)];
  }
  for (const path of notes.kept) visit(join(folder, path));
  return `${files} ${latest}`;
}
