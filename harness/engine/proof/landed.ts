import type { Entry, EntryOf, VerifiedMerge } from '../../workflow/events.ts';

export type Landing = EntryOf<'code.landed'>;

export type Landed = { commit: string; seq: number } & (
  | { kind: 'task' | 'tick'; tree: string; parents: string[]; landing: Landing }
  | { kind: 'merge'; merge: VerifiedMerge }
);

/** Every commit that a run has made, with the entry that records it. */
export function landedCommits(entries: Entry[]): Landed[] {
  const made: Landed[] = [];
  let tip = (entries[0] as EntryOf<'run.started'>).base.commit;
  for (const entry of entries) {
    const { seq } = entry;
    if (entry.type === 'code.landed') {
      const { commit, tree, trunk } = entry;
      // A task whose change had already landed makes no commit of its own.
      if (commit !== tip) made.push({ kind: 'task', seq, commit, tree, parents: [tip], landing: entry });
      if (trunk.commit !== commit) made.push({ kind: 'tick', seq, ...trunk, parents: [commit], landing: entry });
      tip = trunk.commit;
    } else if (entry.type === 'run.delivered') {
      const { merge } = entry;
      if (merge) made.push({ kind: 'merge', seq, commit: merge.commit, merge });
    }
  }
  return made;
}
