import { statSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { readTail, remove } from '../../system/files.ts';
import { type AgentEnding, couldNotRun } from '../process/supervise.ts';
import { causeOf, type Failure } from './classify.ts';
import { closingNotice, isOnlyNotice } from './closing-notice.ts';

const TAIL_BYTES = 16_000;
const SHELL_COMPLAINT = /^.*: (command not found|not found|No such file or directory|Permission denied)$/;

/** What an agent left in $DF_OUT. With `mycli >"$DF_OUT"`, that is whatever the CLI printed. */
export interface Left {
  hasAnswer: boolean;
  /** The notice that the file was, or that it ends in. */
  notice?: Failure;
  /** What the file held, if it was removed. */
  removed?: string;
}

/** An empty file is no answer: the shell makes one before the agent starts. */
export function isWritten(out: string): boolean {
  const stats = statSync(out, { throwIfNoEntry: false });
  return Boolean(stats?.isFile() && stats.size > 0);
}

/**
 * Removes a file that is only a notice, which would pass for an artifact of free text.
 * `isModels` says that a model was metered and ended well, so that the words are its own.
 */
export function siftAnswer(out: string, ending: AgentEnding, isModels: boolean): Left {
  const text = textIn(out);
  if (!text) return { hasAnswer: text === undefined };
  if (isModels || text.startsWith('---')) return { hasAnswer: true };
  const notice = closingNotice(text);
  const isNotice = notice && causeOf(notice) && isOnlyNotice(text);
  if (!isNotice && !(couldNotRun(ending) && SHELL_COMPLAINT.test(text))) return { hasAnswer: true, notice };
  remove(out);
  return { hasAnswer: false, notice, removed: text };
}

/** Undefined for a file that cannot be read, which is the engine's to refuse. */
function textIn(out: string): string | undefined {
  try {
    return isWritten(out) ? stripVTControlCharacters(readTail(out, TAIL_BYTES)).trim() : '';
  } catch {
    return undefined;
  }
}
