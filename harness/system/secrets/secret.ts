/** What stands in a secret's place. It is a plain word in JSON, YAML, Markdown and a URL alike. */
export const MASK = 'REDACTED';

/** No secret, with all that lies between its parts, is longer. */
export const LONGEST_SECRET = 16_384;

export type Span = [start: number, end: number];

export interface Secret {
  /** Such as "GitHub token". It never holds the value. */
  kind: string;
  /** The same however the secret is laid out or encoded. */
  value: string;
  /** Where it starts, with any name or header that announces it. */
  at: number;
  /** The text to hide. No span holds a line break. */
  spans: Span[];
}
