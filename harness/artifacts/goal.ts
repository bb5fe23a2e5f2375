import { isFrontMatterRule, splitLines } from './lines.ts';
import { NO_REMARKS, unwrapped } from './wrapper.ts';

const LONGEST_TITLE = 100;

/** A goal as it would have been written cleanly. Words beside a fence are kept: they may be the goal itself. */
export function cleanGoal(text: string): string {
  const lines = unwrapped(splitLines(text), NO_REMARKS);
  return lines
    .map((line) => line.trimEnd())
    .join('\n')
    .trim();
}

/** A goal's first line of words, past any front matter and comments, without the marks of a heading or a list. */
export function headlineOf(goal: string): string {
  const lines = splitLines(goal);
  const close = isFrontMatterRule(lines[0] ?? '')
    ? lines.findIndex((line, at) => at > 0 && isFrontMatterRule(line))
    : -1;
  const hasWords = (line: string) => /[\p{L}\p{N}]/u.test(line) && !/^(?:```|~~~)\w*\s*$/.test(line);
  const body = lines.slice(close + 1).join('\n');
  const line =
    body
      .replace(/^(?:\s*<!--.*?-->)+/s, '')
      .split('\n')
      .find(hasWords) ??
    lines.find(hasWords) ??
    lines[0] ??
    '';
  return line
    .replace(/^\s*(?:#+\s+|[-*+]\s+(?:\[[ xX]\]\s+)?)/, '')
    .trim()
    .normalize();
}

/** Cuts between characters, and never within one. */
export function asTitle(words: string): string {
  const letters = [...words.slice(0, 2 * LONGEST_TITLE + 2)];
  return letters.slice(0, LONGEST_TITLE).join('') + (letters.length > LONGEST_TITLE ? '…' : '');
}
