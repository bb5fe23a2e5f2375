import { searchInPieces } from './find.ts';
import type { Secret } from './secret.ts';

export type Located = Pick<Secret, 'kind' | 'value'> & { line: number };

const BYTE_ORDER_MARKS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** The encoding that a file's first bytes announce, unless it is UTF-8. */
export const wideEncodingOf = (bytes: Buffer): string | undefined => BYTE_ORDER_MARKS[bytes.toString('hex', 0, 2)];

/** UTF-16 that has no mark, or lies within a binary file. */
const WIDE_TEXT = /(?:[ -~\t\r\n]\0){8,4096}/g;
const narrowed = (text: string) => text.replace(WIDE_TEXT, (run) => run.replaceAll('\0', ''));

/** Finds the secrets in a file of any size and kind, with their lines. Give the returned function each piece in turn. */
export function searchFile(found: (secret: Located) => void): (bytes: Buffer, isLast: boolean) => void {
  const [asBytes, asText] = [searchLines(found), searchLines(found)];
  let decoder: InstanceType<typeof TextDecoder> | false | undefined;
  return (bytes, isLast) => {
    decoder ??= wideEncodingOf(bytes) !== undefined && new TextDecoder(wideEncodingOf(bytes));
    if (decoder) asText(decoder.decode(bytes, { stream: !isLast }), isLast);
    // A shell appends plain text even to a file that began as UTF-16.
    const text = bytes.toString('latin1');
    asBytes(decoder || !bytes.includes(0) ? text : narrowed(text), isLast);
  };
}

function searchLines(found: (secret: Located) => void) {
  const search = searchInPieces();
  let line = 1;
  return (piece: string, isLast: boolean) => {
    const { text, from, to, secrets } = search(piece, isLast);
    let counted = from;
    const countUpTo = (end: number) => {
      for (; counted < end; counted++)
        if (text[counted] === '\n' || (text[counted] === '\r' && text[counted + 1] !== '\n')) line++;
    };
    for (const { kind, value, at } of secrets) {
      countUpTo(at);
      found({ kind, value, line });
    }
    if (!isLast) countUpTo(to);
  };
}
