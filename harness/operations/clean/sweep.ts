import { join } from 'node:path';
import type { Line } from '../../engine/line/folders.ts';
import { runFolder, runNumbers } from '../../engine/runs.ts';
import { viewsFolder } from '../../engine/view-paths.ts';
import { sizeOf } from '../../system/disk-use.ts';
import { messageOf } from '../../system/errors.ts';
import { remove } from '../../system/files.ts';

/** Where each kind of thing is. A folder counts under the first kind that names it. */
const placesOf = (line: Line) => ({
  workspaces: [line.workspaces],
  checkouts: [line.checkouts],
  caches: [line.caches, line.history, line.results],
  logs: runNumbers(line).map((number) => join(runFolder(line, number), 'logs')),
  ledgers: [line.runs],
  verdicts: [line.verdicts],
  views: [viewsFolder(line)],
  agents: [line.agents],
  stranded: [] as string[],
});

export type Kind = keyof ReturnType<typeof placesOf>;

export interface Kept {
  kind: Kind | 'branches';
  what: string;
  why: string;
  paths: string[];
  bytes: number;
  /** A command that shows it: the words after `dark-factory`, or a whole command for git. */
  see?: { command: string } | { git: string };
  /** The run to give `--discard`, if that would free it. */
  discard?: number;
}

export interface Cleaning {
  ok: boolean;
  dryRun: boolean;
  /** In bytes, as are all sizes. */
  freed: number;
  left: number;
  kinds: { kind: Kind; freed: number; left: number }[];
  kept: Kept[];
  problems: string[];
}

/** Frees things, or in a dry run only counts them, and keeps the account. */
export class Sweep {
  readonly places: ReturnType<typeof placesOf>;
  readonly #freed = new Map<Kind, number>();
  /** What a dry run would have removed by now. */
  readonly #gone = new Set<string>();
  readonly #kept: Omit<Kept, 'bytes'>[] = [];
  readonly #problems: string[] = [];

  constructor(
    readonly line: Line,
    readonly dryRun: boolean,
    readonly signal: AbortSignal,
  ) {
    this.places = placesOf(line);
  }

  /** One that cannot be removed is reported, and holds up no other. */
  free(kind: Kind, paths: string[], how = remove): void {
    for (const path of paths) {
      const bytes = sizeOf(path, this.#gone);
      try {
        if (this.dryRun) this.#gone.add(path);
        else how(path);
        this.#freed.set(kind, (this.#freed.get(kind) ?? 0) + bytes);
      } catch (error) {
        this.#problems.push(`${path} could not be removed: ${messageOf(error)}`);
      }
    }
  }

  isFreed(path: string): boolean {
    return this.#gone.has(path);
  }

  keep(kept: Omit<Kept, 'bytes'>): void {
    this.#kept.push(kept);
  }

  report(): Cleaning {
    const kept = this.#kept.map((one) => ({ ...one, bytes: sumOf(one.paths, (path) => sizeOf(path, this.#gone)) }));
    const counted = new Set(this.#gone);
    const kinds = (Object.keys(this.places) as Kind[]).map((kind) => {
      const left = sumOf(this.places[kind], (path) => sizeOf(path, counted));
      for (const path of this.places[kind]) counted.add(path);
      return { kind, freed: this.#freed.get(kind) ?? 0, left };
    });
    const [freed, left] = [sumOf(kinds, (one) => one.freed), sumOf(kinds, (one) => one.left)];
    const problems = this.#problems;
    return { ok: problems.length === 0, dryRun: this.dryRun, freed, left, kinds, kept, problems };
  }
}

const sumOf = <T>(list: T[], measure: (one: T) => number) => list.reduce((sum, one) => sum + measure(one), 0);
