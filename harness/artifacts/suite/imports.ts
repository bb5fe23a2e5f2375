import type { Loads } from './dialects/dialect.ts';
import { dialectOf } from './dialects/index.ts';
import { isTestFile } from './test-paths.ts';
import { folderOf, Tree } from './tree.ts';

const wildcardOf = (path: string) =>
  isTestFile(path) ? [] : [`${folderOf(path)}*${path.slice(path.lastIndexOf('.'))}`];

/** Which file loads which. Only the files that are asked about are read. */
export class Imports extends Tree {
  readonly #loads = new Map<string, Loads>();

  of(path: string): Loads {
    const loads = this.#loads.get(path) ?? this.#read(path);
    this.#loads.set(path, loads);
    return loads;
  }

  /** `paths`, and all that they load through files that `follows` accepts. */
  reachedFrom(paths: Iterable<string>, follows = (_path: string) => true): Set<string> {
    const reached = new Set(paths);
    for (const path of reached) for (const next of this.of(path).paths) if (follows(next)) reached.add(next);
    return reached;
  }

  #read(path: string): Loads {
    if (/\*\.\w+$/.test(path)) return { paths: this.find(wildcardOf, path), isOpen: false };
    // A component or a template in a language that is not known may load anything.
    const unknown = { paths: [], isOpen: !/\.(json|css|svg|png|txt)$/.test(path) };
    return dialectOf(path)?.loads(path, this.files.read(path), this) ?? unknown;
  }
}
