import { chmodSync, closeSync, constants, fstatSync, lstatSync, openSync, readSync, writeSync } from 'node:fs';
import { searchInPieces, secretsIn } from './secrets/find.ts';
import { keep } from './secrets/known.ts';
import { MASK, type Secret, type Span } from './secrets/secret.ts';

// Node keeps a string of a megabyte outside its heap, and is slow to collect those.
const PIECE_BYTES = 3 << 15;

/**
 * `text` with each secret in it replaced. Masking twice changes nothing more.
 *
 * The result depends on what this process knows. So mask a document once, before it is stored, or as it is shown.
 * Never mask between reading a stored document and hashing it: its receipts would go stale.
 */
export function mask(text: string): string {
  let masked = '';
  let done = 0;
  for (const [start, end] of spansToHide(text, secretsIn(text))) {
    masked += text.slice(done, start) + MASK;
    done = end;
  }
  return masked + text.slice(done);
}

/** Masks a short file in place, at one go. */
export function maskLog(path: string): void {
  Array.from(maskingInPlace(path));
}

/** Masks a file, and yields between its pieces. Every other byte stays where it was, as a reader may be partway through. */
export function* maskingInPlace(path: string): Generator<void> {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size < MASK.length) return;
  if (!(stats.mode & constants.S_IWUSR)) chmodSync(path, stats.mode | constants.S_IWUSR);
  const file = openSync(path, constants.O_RDWR | constants.O_NOFOLLOW);
  try {
    const { size } = fstatSync(file);
    const buffer = Buffer.allocUnsafe(Math.min(size, PIECE_BYTES));
    const search = searchInPieces();
    for (let position = 0; position < size; position += buffer.length) {
      if (position > 0) yield;
      const piece = buffer.toString('latin1', 0, readSync(file, buffer, 0, buffer.length, position));
      const { text, offset, secrets } = search(piece, position + buffer.length >= size);
      for (const [start, end] of spansToHide(text, secrets))
        writeSync(file, MASK.padEnd(end - start, '_').slice(0, end - start), offset + start);
    }
  } finally {
    closeSync(file);
  }
}

/** Has `mask` replace these values from now on, whatever their shape. Short values and placeholders are passed over. */
export function keepSecret(values: string[]): void {
  for (const value of values) keep("an agent's login", value);
}

/** In order, apart, and never splitting an escape, so that JSON stays JSON. */
function spansToHide(text: string, secrets: Secret[]): Span[] {
  const merged: Span[] = [];
  for (const [from, to] of secrets.flatMap(({ spans }) => spans).sort(([a], [b]) => a - b)) {
    const start = isEscaped(text, from) ? from - 1 : from;
    const end = isEscaped(text, to) && /["\\]/.test(text.charAt(to)) ? to + 1 : to;
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}

function isEscaped(text: string, at: number): boolean {
  let slashes = 0;
  while (text[at - slashes - 1] === '\\') slashes++;
  return slashes % 2 === 1;
}
