import { MalformedError } from '../../artifacts/malformed.ts';
import type { Reading } from './tool.ts';

/** What an artifact's parser makes of an answer. */
export function parsed<T>(parse: () => T): Reading<T> {
  try {
    return { answer: parse() };
  } catch (error) {
    if (!(error instanceof MalformedError)) throw error;
    // The line numbers are mostly those of Markdown that the model never saw.
    return { problem: error.message.replace(/^Line \d+: /gm, '') };
  }
}
