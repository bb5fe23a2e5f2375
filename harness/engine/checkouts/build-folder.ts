import { existsSync, lstatSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { Checkout } from '../../system/checkout.ts';
import { remove } from '../../system/files.ts';

/** Cargo builds inside the checkout, and would compile every dependency again after a reset. Returns how to put that back. */
export function setBuildAside({ folder, home, notes }: Checkout): (() => void) | undefined {
  const [target, aside] = [join(folder, 'target'), join(home, 'target')];
  const isCargos =
    lstatSync(target, { throwIfNoEntry: false })?.isDirectory() && existsSync(join(target, '.rustc_info.json'));
  if (!isCargos || notes.kept.some((path) => path.startsWith('target/'))) return undefined;
  remove(aside);
  renameSync(target, aside);
  return () => (lstatSync(target, { throwIfNoEntry: false }) ? remove(aside) : renameSync(aside, target));
}
