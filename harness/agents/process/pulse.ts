import { spawnSync } from 'node:child_process';
import { lstatSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { AgentCall } from '../call.ts';

/** It is taken several times a second, so a longer gap means that the machine slept. */
const LONGEST_GAP_MS = 5000;

/** Tells how long an agent has shown no sign of life. */
export class Pulse {
  #last = Date.now();
  #logged = 0;
  #lastWork = Date.now();
  #taken = Date.now();
  #woke = 0;

  constructor(readonly call: AgentCall) {}

  take(): void {
    const now = Date.now();
    if (now - this.#taken > LONGEST_GAP_MS) this.#woke = now;
    this.#taken = now;
    const size = lstatSync(this.call.log, { throwIfNoEntry: false })?.size ?? 0;
    if (size !== this.#logged) this.#last = Date.now();
    this.#logged = size;
  }

  /** Whether `ms` have gone by since `time`. A wait starts again when the machine wakes. */
  hasWaited(time: number, ms: number): boolean {
    return Date.now() - Math.max(time, this.#woke) >= ms;
  }

  /** Many agents print nothing until they are done, so a changed file counts too. That search is made only when it decides. */
  stillFor(ms: number): boolean {
    if (!this.hasWaited(this.#last, ms)) return false;
    const { scratch, workspace, out } = this.call;
    const changed = this.#changeWithin(ms, [workspace, scratch, dirname(out)]);
    this.#last = changed ?? this.#last;
    return changed === undefined;
  }

  /** Whether its answer and its workspace have stayed as they are, whatever it has printed. */
  settledFor(ms: number): boolean {
    if (!this.hasWaited(this.#lastWork, ms)) return false;
    const changed = this.#changeWithin(ms, [this.call.out, this.call.workspace]);
    this.#lastWork = changed ?? this.#lastWork;
    return changed === undefined;
  }

  /** When some file under `paths` changed, if one has in the last `ms`. */
  #changeWithin(ms: number, paths: string[]): number | undefined {
    const since = join(this.call.scratch, 'still-since');
    const start = new Date(Date.now() - ms);
    writeFileSync(since, '');
    utimesSync(since, start, start);
    const search = [...paths, '-type', 'f', '-newer', since, '-print', '-quit'];
    const changed = spawnSync('find', search, { encoding: 'utf8' }).stdout?.trim();
    if (!changed) return undefined;
    return Math.min(Date.now(), lstatSync(changed, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
  }
}
