import { createHash } from 'node:crypto';

export const sha256 = (content: string | Uint8Array): string => createHash('sha256').update(content).digest('hex');

export const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** A few words of `text` that are safe in a file or branch name. */
export const slug = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^(.{1,32})(-.*|$)|^(.{32}).*/, '$1$3')
    .replace(/^-|-$/g, '');

/** A code block that nothing in `text` can close. */
export function fenced(text: string, language = ''): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Control characters but for LF and tab, line separators, and what reorders the text around it on a screen. */
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\u2028-\u202E\u2066-\u2069]/gu;

/** Users' and agents' words stay text: nothing in the result can steer a terminal. */
export const asText = (text: string): string => text.replaceAll('\r\n', '\n').replace(UNPRINTABLE, '\uFFFD');

/** To git, "---" and the scissors line end a message, so the lines above them would be read as its trailers. */
const READ_AS_STRUCTURE = /^([ \t]*)(?=Factory-[\w-]+[ \t]*:|---(?:\s|$)|\S -+ >8 -+$)/gim;

/** Free text for a commit message, in which no line can pass for one of the engine's trailers or hide them. */
export const asCommitText = (text: string): string => asText(text).trim().replace(READ_AS_STRUCTURE, '$1> ');
