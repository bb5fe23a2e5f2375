import { existsSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { execa } from 'execa';
import type { Checkout } from '../../system/checkout.ts';
import { remove } from '../../system/files.ts';
import { SetupGuard } from '../checkouts/setup-guard.ts';
import type { Line } from '../line/folders.ts';
import { layersOf } from '../sandbox/cache-layers.ts';

/**
 * Lends a warm checkout to an agent that may not edit. A reset undoes all that it does, except in what stays between
 * uses, where it could leave instructions or a doctored dependency for the next reviewer. That is undone here.
 */
export async function leavingNothing<T>(line: Line, checkout: Checkout, work: () => Promise<T>): Promise<T> {
  try {
    return await guardingKept(checkout, work);
  } finally {
    remove(layersOf(line, checkout.home).own);
  }
}

async function guardingKept<T>(checkout: Checkout, work: () => Promise<T>): Promise<T> {
  if (checkout.notes.kept.length === 0) return work();
  const mark = join(checkout.home, 'lent');
  writeFileSync(mark, '');
  const result = await new SetupGuard(checkout).around(work);
  if (checkout.notes.setup && !(await clearedSince(mark, checkout))) checkout.note({ setup: undefined });
  return result;
}

/** The guard passes over caches, which merely running the tests writes to. Returns whether their new files are gone. */
async function clearedSince(mark: string, { folder, notes }: Checkout): Promise<boolean> {
  const paths = notes.kept.map((path) => resolve(realpathSync(folder), path));
  // A link in place of a folder above would lead the search out of the checkout.
  if (!paths.map(dirname).every((above) => existsSync(above) && realpathSync(above) === above)) return false;
  const search = [...paths, '!', '-type', 'd', '-cnewer', mark, '-delete'];
  return !(await execa('find', search, { reject: false, stdio: 'ignore' })).failed;
}
