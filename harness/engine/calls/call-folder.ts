import { existsSync, fsyncSync, mkdtempSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { exitMarkOf } from '../../agents/process/exit-mark.ts';
import { withLeftFile } from '../../agents/process/left-file.ts';
import { isDiskFull } from '../../system/errors.ts';
import { layOut, listFolder, readJson, remove, writeWhole } from '../../system/files.ts';
import { mask } from '../../system/mask.ts';
import { sha256 } from '../../system/text.ts';
import type { Usage } from '../../workflow/events.ts';
import type { Turn } from '../perform.ts';
import { requireRoomFor } from '../room.ts';

const OUT = 'out-';

export interface Ended {
  account: string;
  usage: Usage;
}

/** Holds what a frame's agent has answered until the ledger does, so that no crash between the two loses it. */
export class CallFolder {
  readonly #path: string;
  readonly #ended: string;

  constructor(readonly turn: Turn) {
    this.#path = join(turn.run.folder, 'calls', sha256(turn.frame.id).slice(0, 12));
    this.#ended = join(this.#path, 'ended.json');
  }

  /** The file to answer in. No earlier process has been told of it, so nothing left running can answer instead. */
  begin(): string {
    return this.#answerIn(realpathSync(mkdtempSync(join(layOut(this.#path, {}), OUT))));
  }

  /** On a full disk only a whole answer is worth keeping, and that needs no note. */
  noteEnd(out: string, ended: Ended): void {
    try {
      withLeftFile(out, fsyncSync);
      requireRoomFor(this.turn.run, ended.account);
      writeWhole(this.#ended, JSON.stringify({ ...ended, account: mask(ended.account) }), {
        flush: true,
      });
    } catch (error) {
      if (!isDiskFull(error)) throw error;
    }
  }

  /** What the last call left, if it finished. `ended` is missing if its engine was not there to see that. */
  finished(): { out: string; ended?: Ended } | undefined {
    const name = listFolder(this.#path).find((one) => one.startsWith(OUT));
    if (!name) return undefined;
    const out = this.#answerIn(join(this.#path, name));
    const ended = readJson<Ended>(this.#ended);
    return ended || existsSync(exitMarkOf(out)) ? { out, ended } : undefined;
  }

  remove(): void {
    remove(this.#path);
  }

  #answerIn = (folder: string): string => join(folder, `${this.turn.step.writes ?? 'answer'}.md`);
}
