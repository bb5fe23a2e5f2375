import { homedir } from 'node:os';

/** The pattern of one word in a `run` line, with its quotes. */
export const WORD = String.raw`(?:"[^"]*"|'[^']*'|[^\s;&|<>()"'])+`;

/** The word without its quotes, and with the line's folder or the user's home where it starts with one. */
export const expandedWord = (word: string, lineFolder: string): string =>
  word
    .replace(/["']/g, '')
    .replace(/^\$(DF_LINE\b|\{DF_LINE\})/, () => lineFolder)
    .replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, homedir);
