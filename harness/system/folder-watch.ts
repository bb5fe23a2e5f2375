import type { FSWatcher } from 'chokidar';

// A recreated folder goes silent, so a slow rescan backs the events up.
const RESCAN_MS = 1000;
// Most steps end sooner than this, and then never pay for a watcher.
const WATCH_AFTER_MS = 100;

/** Says when folders are worth scanning again. An event never says what changed: the scan finds that out. */
export class FolderWatch {
  #watcher?: Promise<FSWatcher>;
  #watched = new Set<string>();
  #changed = false;
  #wake?: () => void;

  /** Ends the present or the next wait. */
  nudge = (): void => {
    this.#changed = true;
    this.#wake?.();
  };

  async wait(folders: string[], atMostMs = RESCAN_MS): Promise<void> {
    if (!this.#changed) {
      const timers = [setTimeout(() => this.#watch(folders), WATCH_AFTER_MS), setTimeout(this.nudge, atMostMs)];
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      for (const timer of timers) clearTimeout(timer);
    }
    this.#changed = false;
  }

  async close(): Promise<void> {
    await (await this.#watcher)?.close();
  }

  #watch(folders: string[]): void {
    const added = folders.filter((folder) => !this.#watched.has(folder));
    if (added.length === 0) return;
    for (const folder of added) this.#watched.add(folder);
    this.#watcher ??= import('chokidar').then(({ watch }) =>
      watch([], { depth: 0 })
        .on('all', this.nudge)
        .on('error', () => undefined),
    );
    void this.#watcher.then((watcher) => watcher.add(added));
  }
}
