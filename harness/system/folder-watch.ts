import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { FSWatcher } from 'chokidar';
import { stampAt } from './drops.ts';

// A network drive sends no events, and nor may a recreated folder, so a slow rescan backs them up.
const RESCAN_MS = 1000;
const WHILE_MISSING_MS = 100;
// Most steps end sooner than this, and then never pay for a watcher.
const WATCH_AFTER_MS = 100;

const watching = new Set<FolderWatch>();

/** Says when folders are worth scanning again. The scan finds out what changed. */
export class FolderWatch {
  readonly #watchers = new Map<string, { inode: number; watcher: Promise<FSWatcher> }>();
  /** The stamp of each file that appeared with its content in it, and has not been written to since. */
  readonly #movedIn = new Map<string, { stamp: string; isSure: boolean }>();
  #changed = false;
  #wake?: () => void;

  /** Whether this process saw the file, as it is now, renamed into place. Its times cannot always show that. */
  static sawMovedIn(path: string, stamp: string): boolean {
    return [...watching].map((watch) => watch.#movedIn.get(path)).some((one) => one?.isSure && one.stamp === stamp);
  }

  /** Ends the present or the next wait. */
  nudge = (): void => {
    this.#changed = true;
    this.#wake?.();
  };

  async wait(folders: string[], atMostMs = RESCAN_MS): Promise<void> {
    const isMissing = watching.has(this) && !this.watch(folders);
    if (!this.#changed) {
      const timers = [
        setTimeout(() => this.watch(folders), WATCH_AFTER_MS),
        setTimeout(this.nudge, Math.max(1, Math.min(atMostMs, isMissing ? WHILE_MISSING_MS : RESCAN_MS))),
      ];
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      for (const timer of timers) clearTimeout(timer);
    }
    this.#changed = false;
  }

  /** Starts on those of `folders` that are new, or have been made again. Returns whether all of them exist. */
  watch(folders: string[]): boolean {
    watching.add(this);
    return folders.map((folder) => this.#follow(folder)).every(Boolean);
  }

  async close(): Promise<void> {
    watching.delete(this);
    await Promise.all([...this.#watchers.values()].map(async ({ watcher }) => (await watcher).close()));
  }

  #follow(folder: string): boolean {
    const inode = inodeOf(folder);
    const earlier = this.#watchers.get(folder);
    if (inode === undefined || inode === earlier?.inode) return inode !== undefined;
    const start = async () => {
      await (await earlier?.watcher)?.close();
      // Told to pass over the files, chokidar keeps nothing for each, and still reports the folder's raw events.
      return (await import('chokidar'))
        .watch(folder, { depth: 0, ignored: (path) => path !== folder })
        .on('raw', (event, name) => this.#note(event, join(folder, name ?? '')))
        .on('ready', this.nudge)
        .on('error', () => undefined);
    };
    this.#watchers.set(folder, { inode, watcher: start() });
    return true;
  }

  #note(event: string, path: string): void {
    // Only Linux reports each write apart from the file's creation.
    const stamp = event === 'rename' && process.platform === 'linux' && orNothing(() => stampAt(path));
    const arrival = stamp ? { stamp, isSure: false } : undefined;
    if (arrival) this.#movedIn.set(path, arrival);
    else this.#movedIn.delete(path);
    // By then, a write that came before the stamp has been reported.
    setImmediate(() => {
      if (arrival) arrival.isSure = true;
      this.nudge();
    });
  }
}

/** The scan reports a folder that cannot be read. */
function orNothing<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

const inodeOf = (folder: string) => orNothing(() => statSync(folder).ino);
