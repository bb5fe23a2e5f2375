import { readSync } from 'node:fs';
import { withLeftFile } from './left-file.ts';

const NEWLINE = 10;
const CHUNK_BYTES = 1 << 16;
/** An agent can make a file of any size at once. A longer line is dropped, and so is the start of a longer backlog. */
const MOST_BYTES = 1 << 24;

/** Node is slow to collect buffers, so one serves all but the longest lines. */
const scratch = Buffer.allocUnsafe(2 * CHUNK_BYTES);

/** Returns a function that yields the whole lines added to a file since it was last called. `path` has no link in it. */
export function follow(path: string): () => Generator<string> {
  function read(from: number, to: number): Buffer | undefined {
    const bytes = to - from > scratch.length ? Buffer.allocUnsafe(to - from) : scratch;
    return withLeftFile(path, (file) => bytes.subarray(0, readSync(file, bytes, 0, to - from, from)));
  }
  // An unfinished line stays on disk: only where it starts is remembered.
  let lineStart = 0;
  let searched = 0;
  return function* () {
    const size = withLeftFile(path, (_, stats) => stats.size) ?? 0;
    if (size - searched > MOST_BYTES) lineStart = searched = size - MOST_BYTES;
    while (searched < size) {
      const from = searched;
      const chunk = read(from, Math.min(size, from + CHUNK_BYTES));
      if (!chunk?.length) return;
      searched += chunk.length;
      if (!chunk.includes(NEWLINE)) continue;
      const firstEnd = from + chunk.indexOf(NEWLINE);
      const start = firstEnd - lineStart > MOST_BYTES ? firstEnd : lineStart;
      lineStart = from + chunk.lastIndexOf(NEWLINE) + 1;
      yield* read(start, lineStart)?.toString().split('\n').filter(Boolean) ?? [];
    }
  };
}
