import { join } from 'node:path';
import type { History } from '../../system/borrowed-objects.ts';
import type { Checkout } from '../../system/checkout.ts';
import { tryGit } from '../../system/git.ts';
import type { Repository } from '../../system/repository.ts';
import { sha256 } from '../../system/text.ts';
import type { Site } from '../line/site.ts';

type Place = Pick<Site, 'line' | 'config' | 'repository'>;

const nameOf = ({ gitDir }: Repository) => sha256(gitDir).slice(0, 6);

export const historyFolder = ({ line, repository }: Place): string => join(line.history, nameOf(repository));

const histories = new WeakMap<Repository, Map<string, Promise<History>>>();

/**
 * Has the checkout's git see only the base's history, the tags, its own commit and `others` while `work` runs.
 * The repository also holds every task's unlanded work, and the operator's other branches and stashes.
 */
export async function withOwnHistory<T>(site: Place, checkout: Checkout, others: string[], work: () => Promise<T>) {
  const { config } = site;
  if (config.sandbox === 'none' || !checkout.notes.head) return work();
  const { lent } = checkout.submodules;
  const folder = historyFolder(site);
  await narrow(site, checkout, { folder, base: config.base ? `refs/heads/${config.base}` : 'HEAD' }, others);
  for (const submodule of lent)
    await narrow(site, submodule, { folder: join(folder, 'modules', nameOf(submodule.repository)), base: 'HEAD' });
  try {
    return await work();
  } finally {
    for (const { objects } of [checkout, ...lent]) objects.widen();
  }
}

/** Where a repository's shared history is kept, and the revision whose history that is. */
interface Sharing {
  folder: string;
  base: string;
}

async function narrow(site: Place, checkout: Checkout, sharing: Sharing, others: string[] = []): Promise<void> {
  const { head, tags = [] } = checkout.notes;
  if (!head) return;
  const known = histories.get(site.repository) ?? new Map<string, Promise<History>>();
  const history = known.get(sharing.folder) ?? shareHistory(checkout, sharing, head, tags);
  histories.set(site.repository, known.set(sharing.folder, history));
  await checkout.objects.narrow(await history, [head, ...others, ...tags]);
}

async function shareHistory(
  { repository, objects }: Checkout,
  { folder, base }: Sharing,
  head: string,
  tags: string[],
) {
  const kept = objects.historyIn(folder);
  const known = new Set(kept.tips);
  if ([head, ...tags].every((tip) => known.has(tip))) return kept;
  const fork = await tryGit(repository.root, ['merge-base', head, base]);
  return objects.extend(kept, [...(fork.ok ? [fork.stdout] : []), ...tags]);
}
