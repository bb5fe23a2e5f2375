import { knownValuesIn } from './known.ts';
import { privateKeysIn } from './private-keys.ts';
import { LONGEST_SECRET, type Secret } from './secret.ts';
import { tokensIn } from './tokens.ts';
import { urlPasswordsIn } from './url-passwords.ts';

/** The secrets that show by their shape alone. */
export const shapesIn = (text: string): Secret[] => [
  ...tokensIn(text),
  ...privateKeysIn(text),
  ...urlPasswordsIn(text),
];

/** The one search behind both masking and the check of a change. Secrets come in order, and may overlap. */
export const secretsIn = (text: string): Secret[] =>
  [...shapesIn(text), ...knownValuesIn(text)].sort((a, b) => a.at - b.at);

/** How far before a secret its search may look. */
const CONTEXT = 64;

/** A stretch of a long text. Its secrets' places count from the start of `text`, and they start in `from`..`to`. */
export interface Stretch {
  text: string;
  /** Where `text` starts in the whole. */
  offset: number;
  from: number;
  to: number;
  secrets: Secret[];
}

/** Searches a text of any length in bounded memory. Give the returned function each piece in turn. */
export function searchInPieces(): (piece: string, isLast: boolean) => Stretch {
  let held = '';
  let offset = 0;
  let from = 0;
  return (piece, isLast) => {
    const text = held + piece;
    // A secret that starts near the end may go on in the next piece.
    const to = isLast ? text.length : Math.max(from, text.length - LONGEST_SECRET);
    const secrets = to > from ? secretsIn(text).filter(({ at }) => at >= from && at < to) : [];
    const stretch = { text, offset, from, to, secrets };
    const done = Math.max(0, to - CONTEXT);
    held = text.slice(done);
    offset += done;
    from = to - done;
    return stretch;
  };
}
