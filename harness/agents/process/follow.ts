import { closeSync, openSync, readSync, statSync } from 'node:fs';

const NEWLINE = 10;
const CHUNK_BYTES = 1 << 20;

/** Returns a function that yields the whole lines added to a file since it was last called. */
export function follow(path: string): () => Generator<string> {
  let offset = 0;
  let unfinished = Buffer.alloc(0);
  return function* () {
    const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    while (offset < size) {
      const chunk = Buffer.alloc(Math.min(size - offset, CHUNK_BYTES));
      const file = openSync(path, 'r');
      readSync(file, chunk, 0, chunk.length, offset);
      closeSync(file);
      offset += chunk.length;
      const bytes = Buffer.concat([unfinished, chunk]);
      const end = bytes.lastIndexOf(NEWLINE) + 1;
      unfinished = bytes.subarray(end);
      yield* bytes.toString('utf8', 0, end).split('\n').filter(Boolean);
    }
  };
}
