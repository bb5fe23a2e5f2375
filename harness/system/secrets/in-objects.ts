import { execa } from 'execa';
import { operatorEnvironment } from '../environment.ts';
import { ExpectedError } from '../errors.ts';
import type { Repository } from '../repository.ts';
import { type Located, searchFile } from './in-bytes.ts';

const PIECE_BYTES = 1 << 20;

/** The secrets in each of these blobs. They are read as git stores them, so no attribute or filter can hide one. */
export async function secretsInBlobs({ root }: Repository, blobs: string[], signal: AbortSignal) {
  const found = new Map<string, Located[]>();
  const wanted = [...new Set(blobs)];
  if (wanted.length === 0) return found;
  const git = execa('git', ['--no-replace-objects', 'cat-file', '--batch', '--buffer'], {
    cwd: root,
    env: operatorEnvironment(),
    extendEnv: false,
    input: `${wanted.join('\n')}\n`,
    buffer: { stdout: false },
    reject: false,
    detached: true,
  });
  try {
    const output = readerOf(git.stdout);
    for (const blob of wanted) {
      const size = Number((await output.line()).match(/ blob (\d+)$/)?.[1] ?? Number.NaN);
      const unread = () =>
        new ExpectedError(`git could not read ${blob} in ${root}, to search it for secrets. Run \`git fsck\`.`);
      if (Number.isNaN(size)) throw unread();
      const secrets: Located[] = [];
      const search = searchFile((secret) => secrets.push(secret));
      for (let left = size; left > 0; ) {
        signal.throwIfAborted();
        const piece = await output.bytes(Math.min(left, PIECE_BYTES));
        if (piece.length === 0) throw unread();
        left -= piece.length;
        search(piece, left === 0);
      }
      await output.line();
      if (secrets.length > 0) found.set(blob, secrets);
    }
  } finally {
    git.stdout.destroy();
    await git;
  }
  return found;
}

/** Reads give less than was asked only at the stream's end. */
function readerOf(stream: AsyncIterable<Buffer>) {
  const chunks = stream[Symbol.asyncIterator]();
  let held: Buffer = Buffer.alloc(0);
  async function bytes(count: number): Promise<Buffer> {
    const parts = [held];
    for (let length = held.length; length < count; ) {
      const { done, value } = await chunks.next();
      if (done) break;
      parts.push(value);
      length += value.length;
    }
    const all = parts.length > 1 ? Buffer.concat(parts) : held;
    held = all.subarray(count);
    return all.subarray(0, count);
  }
  async function line(): Promise<string> {
    const text = (await bytes(held.indexOf('\n') + 1 || held.length + 1)).toString();
    return text === '' || text.endsWith('\n') ? text.slice(0, -1) : text + (await line());
  }
  return { bytes, line };
}
