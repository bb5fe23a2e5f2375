import type { Files } from './files.ts';

export const folderOf = (path: string) => path.slice(0, path.lastIndexOf('/') + 1);
export const nameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);
export const stemOf = (path: string) => nameOf(path).replace(/\.[^.]*$/, '');

export function joinPath(folder: string, relative: string): string {
  const parts: string[] = [];
  for (const part of `${folder}/${relative}`.split('/')) {
    if (part === '..') parts.pop();
    else if (part !== '.' && part !== '') parts.push(part);
  }
  return parts.join('/');
}

/** `a/b/c` gives itself, `b/c` and `c`. */
export const tailsOf = (path: string) => path.split('/').map((_, index, parts) => parts.slice(index).join('/'));

/** `a/b/c` gives `a`, `a/b` and itself. */
export const headsOf = (path: string) => path.split('/').map((_, index, parts) => parts.slice(0, index + 1).join('/'));

/** Files, with indexes that are built when first asked for. */
export class Tree {
  readonly files: Files;
  readonly #indexes = new Map<unknown, Map<string, string[]>>();

  constructor(files: Files) {
    this.files = files;
  }

  /** The paths to which `keysOf` gives `key`. Pass the same function each time. */
  find(keysOf: (path: string, files: Files) => string[], key: string): string[] {
    let index = this.#indexes.get(keysOf);
    if (!index) {
      index = new Map();
      for (const path of this.files.paths) {
        for (const each of keysOf(path, this.files)) index.get(each)?.push(path) ?? index.set(each, [path]);
      }
      this.#indexes.set(keysOf, index);
    }
    return index.get(key) ?? [];
  }
}
