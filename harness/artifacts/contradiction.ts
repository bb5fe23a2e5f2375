import { spelledChoice } from './fields.ts';
import type { FrontMatter } from './front-matter.ts';
import { MalformedError } from './malformed.ts';

/** The body's lines outside code blocks, with their numbers. */
export function proseLines({ bodyLines }: FrontMatter): [line: number, text: string][] {
  let fenced = false;
  return bodyLines.flatMap((text, index) => {
    if (/^\s*(?:`{3,}|~~~)[^`]*$/.test(text)) fenced = !fenced;
    return fenced || text.trim() === '' ? [] : [[index + 1, text] as [number, string]];
  });
}

/** A heading or a lead-in, such as "## Previous round" or "Before:". The one line after it tells of the past. */
const LOOKS_BACK =
  /^(?:(?:in |my |the ){0,2}(?:previous|prior|earlier|last) (?:round|review|attempt)|previously|earlier|before):?$/i;

/** Refuses a verdict or a status, stated below the front matter or beside a fence around it, that differs from its own. */
export function refuseContradiction(frontMatter: FrontMatter, key: string, choices: readonly string[]): void {
  const given = spelledChoice(frontMatter.data?.[key], choices);
  const others = choices.filter((choice) => choice !== given);
  if (others.length === 0 || others.length === choices.length) return;
  const other = `(${others.join('|').replaceAll('_', '[ _-]')})`;
  // "Verdict: issues are minor" states nothing, and neither does "Previous verdict: VETOED".
  const statement = new RegExp(
    `^(?:(?:my|final|overall|revised) ){0,2}${key}(?: is| ?[:：=–—-]) ?${other}(?! ?\\p{L})`,
    'iu',
  );
  const remark = new RegExp(`\\b${key}\\b.*\\b${other}\\b`, 'i');

  const plain = proseLines(frontMatter).map(([line, text]) => [line, withoutMarkup(text)] as const);
  const found = [
    ...plain.map(([line, text], index) => {
      if (LOOKS_BACK.test(plain[index - 1]?.[1] ?? '')) return [line, undefined] as const;
      const isHeading = /^(?:\p{L}+ )?\p{L}+:?$/u.test(text) && text.toLowerCase().includes(key);
      return [
        line,
        (isHeading ? `${text.replace(':', '')}: ${plain[index + 1]?.[1]}` : text).match(statement)?.[1],
      ] as const;
    }),
    ...frontMatter.remarks.map((text, index) => [index + 1, withoutMarkup(text).match(remark)?.[1]] as const),
  ].find(([, stated]) => stated);
  if (!found) return;
  throw new MalformedError(
    `a second ${key}, ${spelledChoice(found[1], choices)}, differs from the front matter's ${given}. Give one ${key}, in the front matter, and fence any that you only quote.`,
    found[0],
  );
}

const withoutMarkup = (line: string) =>
  line
    .slice(0, 300)
    .replace(/[*`"'#\p{Extended_Pictographic}]|\uFE0F|\b_+|_+\b/gu, '')
    .replace(/^\s*- /, '')
    .replace(/\s+/g, ' ')
    .trim();
