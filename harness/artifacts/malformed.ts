/** An artifact that its author must correct. The message says what was found, what was needed and what to do. */
export class MalformedError extends Error {
  override name = 'MalformedError';

  constructor(message: string, line?: number) {
    super(line === undefined ? message : `Line ${line}: ${message}`);
  }
}

/** Enough of what was typed to find it by. */
export const excerpt = (text: string): string => (text.length > 200 ? `${text.slice(0, 200)}…` : text);
