// Models put a code fence around a whole file, and often a sentence before or after that.
import { isBlank, isFrontMatterRule } from './lines.ts';

const MOST_REMARKS = 3;
const OPENING = /^(`{3,}|~{3,})[ \t]*(?:markdown|md|ya?ml|text|txt|plaintext|(?:ba)?sh|shell|xml|tap)?$/i;
const STRUCTURE = /^\s*(?:[-*+•]\s|\d+[.)]\s|\[.?\]|---|```|~~~)/;

export const isFence = (line: string) => /^(?:```|~~~)/.test(line);

/** A line of a model's own, such as "Here is the plan:". It is no part of a list, and no "key: value". */
const isRemark = (line: string): boolean =>
  !STRUCTURE.test(line) &&
  (!/^\s*[\w-]+:/.test(line) || /^[A-Z][a-z]+: \S+ .*\S[.!?:]$/.test(line.trimEnd().slice(0, 1000)));

/** For a file in which any sentence may matter. */
export const NO_REMARKS = () => false;

/** `lines` with a fence around all of them blanked, and the remarks beside it too, so that line numbers hold. */
export function unwrapped(lines: string[], mayDrop: (line: string) => boolean = isRemark): string[] {
  const fences = lines.flatMap((line, index) => (isFence(line) ? index : []));
  const [open = 0, next = 0] = fences;
  const close = fences.at(-1) ?? 0;
  const fence = lines[open]?.trimEnd().match(OPENING)?.[1];
  const isClosing = (index: number) => lines[index]?.trim() === fence;
  const canDrop = (side: string[]) => {
    const remarks = side.filter((line) => !isBlank(line));
    return remarks.length <= MOST_REMARKS && remarks.every(mayDrop);
  };
  if (!fence || open === close || !canDrop(lines.slice(0, open))) return lines;

  const head = lines.slice(open + 1, next).filter((line) => !isBlank(line));
  const hasFrontMatter = isFrontMatterRule(head[0] ?? '');
  const fencesOnlyFrontMatter =
    hasFrontMatter && head.findIndex((line, index) => index > 0 && isFrontMatterRule(line)) === head.length - 1;
  // What follows it is then the body, unless this fence opens a code block that the body starts with.
  const opensBlock =
    fences.length > 2 && !isBlank(lines[next + 1] ?? '') && isClosing(close) && isFence(lines[close - 1] ?? '');
  // A second answer in a fence of its own must not pass for an example.
  const hasSecond = fences.slice(2).some((index) => isFrontMatterRule(lines[index + 1] ?? ''));
  if (fencesOnlyFrontMatter && isClosing(next) && !opensBlock && !hasSecond)
    return lines.map((line, index) => (index <= open || index === next ? '' : line));

  // A file may merely begin with one fenced example and end with another.
  const firstInner = fences.slice(1).find((index) => lines[index]?.startsWith(fence)) ?? close;
  const closesEarly = firstInner !== close && isClosing(firstInner) && !hasFrontMatter;
  if (closesEarly || !isClosing(close) || !canDrop(lines.slice(close + 1))) return lines;
  return lines.map((line, index) => (index <= open || index >= close ? '' : line));
}
