import { isUtf8 } from 'node:buffer';
import { createReadStream, realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { MalformedError } from '../artifacts/malformed.ts';
import { MAX_DOCUMENT_BYTES } from '../system/drops.ts';
import { UsageError } from '../system/errors.ts';

/** What a shell makes of `<(command)`. */
const SUBSTITUTION = /^\/(?:dev|proc\/self)\/fd\/\d+$/;

/**
 * A file that the operator named, or `-` for standard input. Its bytes are kept as they are, a byte-order mark included.
 * It has a `path` only if it can be read again.
 */
export async function readDocument(cwd: string, name: string): Promise<{ path?: string; text: string }> {
  const refusal = (why: string) => new UsageError(`${name} cannot be read: ${why}.`);
  const given = resolve(cwd, name);
  const isInput = name === '-' || given === '/dev/stdin';
  const isFile = !isInput && !SUBSTITUTION.test(given);
  if (isFile) {
    const stats = statSync(given, { throwIfNoEntry: false });
    if (!stats) throw refusal('it does not exist');
    // A named pipe that nobody writes to would never open.
    if (!stats.isFile())
      throw refusal('it is not a regular file. Name one, or give "-" and send the text to standard input');
  }
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of isInput ? process.stdin : createReadStream(given)) {
    size += chunk.length;
    if (size > MAX_DOCUMENT_BYTES) throw refusal('it is too large, and the limit is 1 MiB. Shorten it');
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  if (!isUtf8(bytes) || bytes.includes(0)) throw refusal('it is not UTF-8 text. Save it as UTF-8');
  return { path: isFile ? realpathSync(given) : undefined, text: bytes.toString() };
}

/** A fault in the operator's own file is theirs to correct, and no worker's. */
export function orUsageError<T>(name: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof MalformedError ? new UsageError(`${name}: ${error.message}`) : error;
  }
}
