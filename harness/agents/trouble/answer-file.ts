import { stripVTControlCharacters } from 'node:util';
import { remove } from '../../system/files.ts';
import type { Ending } from '../../system/process.ts';
import { bytesAt, withLeftFile } from '../process/left-file.ts';
import { couldNotRun } from '../process/supervise.ts';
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
export const isWritten = (out: string): boolean => withLeftFile(out, (_, { size }) => size > 0) ?? false;

/**
 * Removes a file that is only a notice, which would pass for an artifact of free text.
 * `isModels` says that a model was metered and ended well, so that the words are its own.
 */
export function siftAnswer(out: string, ending: Ending, isModels: boolean): Left {
  const text = textIn(out);
  if (!text) return { hasAnswer: false };
  if (isModels || text.startsWith('---')) return { hasAnswer: true };
  const notice = closingNotice(text);
  const isNotice = notice && causeOf(notice) && isOnlyNotice(text);
  if (!isNotice && !(couldNotRun(ending) && SHELL_COMPLAINT.test(text))) return { hasAnswer: true, notice };
  remove(out);
  return { hasAnswer: false, notice, removed: text };
}

function textIn(out: string): string {
  const tail = withLeftFile(out, (file, { size }) => bytesAt(file, Math.max(0, size - TAIL_BYTES), TAIL_BYTES));
  return stripVTControlCharacters(tail?.toString() ?? '').trim();
}
