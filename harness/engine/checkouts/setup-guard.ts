import { lstatSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Checkout } from '../../system/checkout.ts';

// Merely running the project's code writes to these.
const CACHES = /^(__pycache__|\.cache|\.vite(st|-temp)?|\.pytest_cache)$/;

/** For each folder, a stamp that changes whenever one of its files is written, added or removed. */
type Stamps = Map<string, number>;

/** Keeps project code from leaving a change in what `setup` installed: the checkout is then set up afresh. */
export class SetupGuard {
  /** Folders that the last work changed. */
  touched: string[] = [];
  /** Folders that the base's own commands change, as a build does. */
  usual: string[] = [];
  #stamps?: Stamps;

  constructor(readonly checkout: Checkout) {}

  async around<T>(work: () => Promise<T>): Promise<T> {
    const { checkout } = this;
    const { setup, kept } = checkout.notes;
    this.touched = [];
    if (kept.length === 0) return work();
    const before = this.#stamps ?? stampsOf(checkout);
    // Until it is seen to be unharmed the checkout counts as cold, in case of a crash.
    checkout.note({ setup: undefined });
    const result = await work();
    const after = stampsOf(checkout);
    const folders = new Set([...before.keys(), ...after.keys()]);
    this.touched = [...folders].filter((folder) => before.get(folder) !== after.get(folder));
    this.#stamps = after;
    const usual = new Set(this.usual);
    checkout.note({ setup: this.touched.every((folder) => usual.has(folder)) ? setup : undefined });
    return result;
  }

  /** Call it when the engine itself changes those files. */
  forget(): void {
    this.#stamps = undefined;
  }
}

function stampsOf({ folder, notes }: Checkout): Stamps {
  const stamps: Stamps = new Map();
  function visit(path: string): void {
    const stats = CACHES.test(basename(path)) ? undefined : lstatSync(`${folder}/${path}`, { throwIfNoEntry: false });
    if (stats?.isDirectory()) for (const name of readdirSync(`${folder}/${path}`)) visit(join(path, name));
    else if (stats) stamps.set(dirname(path), (stamps.get(dirname(path)) ?? 0) + (stats.ctimeMs % 1e9) + 1);
  }
  for (const path of notes.kept) visit(path.replace(/\/$/, ''));
  return stamps;
}
