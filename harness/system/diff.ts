import { git, records } from './git.ts';
import type { Repository } from './repository.ts';
import type { TreeEntry } from './tree-edit.ts';

export interface ChangedFile {
  path: string;
  /** Lines added and removed; a binary file counts as none. */
  lines: number;
}

// A submodule's `ignore` setting must not hide that its commit changed.
const DIFF = ['diff-tree', '-r', '--ignore-submodules=none'];

// Every gate of every step asks about the same few pairs.
const listed = new WeakMap<Repository, Map<string, ChangedFile[]>>();

/** `from` and `to` are object ids, never names that can move. */
export async function changedFiles(repository: Repository, from: string, to: string): Promise<ChangedFile[]> {
  if (from === to) return [];
  const known = listed.get(repository) ?? new Map<string, ChangedFile[]>();
  const files = known.get(from + to) ?? (await listChanges(repository, from, to));
  listed.set(repository, known.set(from + to, files));
  return files;
}

async function listChanges({ root }: Repository, from: string, to: string): Promise<ChangedFile[]> {
  return records(await git(root, [...DIFF, '-z', '--numstat', from, to])).map((record) => {
    const [added, removed, ...path] = record.split('\t');
    return { path: path.join('\t'), lines: Number(added) + Number(removed) || 0 };
  });
}

export async function patch({ root }: Repository, from: string, to: string, options: string[] = ['--patch']) {
  return git(root, [...DIFF, '--find-renames', ...options, from, to]);
}

/** For each path that differs between two trees, what stood there in the first. */
export async function entriesBefore({ root }: Repository, from: string, to: string): Promise<TreeEntry[]> {
  if (from === to) return [];
  const raw = await git(root, [...DIFF, '-z', from, to]);
  const changes = [...raw.matchAll(/:(\d+) \d+ (\w+) \w+ \w+\0([^\0]+)\0/g)];
  return changes.map(([, mode = '', object = '', path = '']) => ({ path, mode, object }));
}
