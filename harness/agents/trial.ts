import { mkdtempSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { makeFolder, remove } from '../system/files.ts';
import type { Housed } from './home/private-home.ts';

/** Lends empty folders in which to try an agent outside any run. */
export async function inTrialFolder<T>(
  { shared, env }: Pick<Housed, 'shared' | 'env'>,
  work: (trial: Housed) => Promise<T>,
): Promise<T> {
  const root = realpathSync(mkdtempSync(join(makeFolder(shared), 'trial-')));
  const folder = (name: string) => makeFolder(join(root, name));
  try {
    const places = { scratch: folder('agent'), workspace: folder('work'), inputs: folder('inputs') };
    return await work({ ...places, out: join(folder('out'), 'answer.md'), shared, env, notice() {} });
  } finally {
    remove(root);
  }
}
