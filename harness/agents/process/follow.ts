import { bytesAt, withLeftFile } from './left-file.ts';

const NEWLINE = 10;
const CHUNK_BYTES = 1 << 20;
/** An agent can make a file of any size at once. A longer line is dropped, and so is the start of a longer backlog. */
const MOST_BYTES = 16 * CHUNK_BYTES;

/** Returns a function that yields the whole lines added to a file since it was last called. `path` has no link in it. */
export function follow(path: string): () => Generator<string> {
  let offset = 0;
  let unfinished = Buffer.alloc(0);
  return function* () {
    const size = withLeftFile(path, (_, stats) => stats.size) ?? 0;
    offset = Math.max(offset, size - MOST_BYTES);
    while (offset < size) {
      const chunk = withLeftFile(path, (file) => bytesAt(file, offset, Math.min(size - offset, CHUNK_BYTES)));
      if (!chunk?.length) return;
      offset += chunk.length;
      const bytes = Buffer.concat([unfinished, chunk]);
      const end = bytes.lastIndexOf(NEWLINE) + 1;
      unfinished = bytes.subarray(bytes.length - end > MOST_BYTES ? bytes.length : end);
      yield* bytes.toString('utf8', 0, end).split('\n').filter(Boolean);
    }
  };
}
