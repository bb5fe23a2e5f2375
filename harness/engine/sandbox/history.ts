import { join } from 'node:path';
import type { History } from '../../system/borrowed-objects.ts';
import type { Checkout } from '../../system/checkout.ts';
import { tryGit } from '../../system/git.ts';
import type { Repository } from '../../system/repository.ts';
import { sha256 } from '../../system/text.ts';
import type { Site } from '../line/site.ts';

type Place = Pick<Site, 'line' | 'config' | 'repository'>;

export const historyFolder = ({ line, repository }: Place): string =>
  join(line.history, sha256(repository.gitDir).slice(0, 6));

const histories = new WeakMap<Repository, Promise<History>>();

/**
 * Has the checkout's git see only the base's history, the tags, its own commit and `others` while `work` runs.
 * The repository also holds every task's unlanded work, and the operator's other branches and stashes.
 */
export async function withOwnHistory<T>(site: Place, checkout: Checkout, others: string[], work: () => Promise<T>) {
  const { head } = checkout.notes;
  if (site.config.sandbox === 'none' || !head) return work();
  const history = histories.get(site.repository) ?? shareHistory(site, checkout, head);
  histories.set(site.repository, history);
  await checkout.objects.narrow(await history, [head, ...others, ...(checkout.notes.tags ?? [])]);
  try {
    return await work();
  } finally {
    checkout.objects.widen();
  }
}

async function shareHistory(site: Place, checkout: Checkout, head: string): Promise<History> {
  const { repository, config } = site;
  const { tags = [] } = checkout.notes;
  const kept = checkout.objects.historyIn(historyFolder(site));
  const known = new Set(kept.tips);
  if ([head, ...tags].every((tip) => known.has(tip))) return kept;
  const base = await tryGit(repository.root, ['merge-base', head, config.base ? `refs/heads/${config.base}` : 'HEAD']);
  return checkout.objects.extend(kept, [...(base.ok ? [base.stdout] : []), ...tags]);
}
