import { MASK } from './secret.ts';

const DUMMY_WORDS = new Set(
  `a access admin an api app auth bar baz change changeme ci client db default demo dev development do dummy example fake foo
  for goes here in insert is jwt key live local me mock my needed no none not only pass passwd password pk placeholder postgres
  prod production pwd real replace root sample secret sk some test testing tests the this to token unused use user value your`.split(
    /\s+/,
  ),
);

const TEMPLATE = new RegExp(
  String.raw`\$\{|\$\(|\{\{|^\$[A-Za-z_]+\d?$|^[<[{].*[>\]}]$|^%.*%$|%\(|\*{3}|\.{3}|…|x{5}|X{5}|${MASK}`,
);
const SAYS_SO = /example|placeholder|changeme|dummy|your[-_]/i;

export const isMixed = (text: string): boolean => /[a-z]/.test(text) && /[A-Z]/.test(text);
export const hasLetterAndDigit = (text: string): boolean => /\d/.test(text) && /[a-z]/i.test(text);

/** Such as 000000, abcdef or 123456. */
function isCounting(text: string): boolean {
  let steps = 0;
  for (let at = 1; at < text.length; at++) if ([0, 1].includes(text.charCodeAt(at) - text.charCodeAt(at - 1))) steps++;
  return steps > text.length * 0.7;
}

/** A template, or nothing but filler such as "test-api-key-123". */
export function isPlaceholder(text: string): boolean {
  const words = text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|\P{ASCII}+/gu) ?? [];
  const isFiller = (word: string) => DUMMY_WORDS.has(word.toLowerCase()) || /^\d{1,3}$/.test(word) || isCounting(word);
  return TEMPLATE.test(text) || isCounting(text) || words.every(isFiller);
}

/** For text that only its shape puts under suspicion. */
export const isExample = (text: string): boolean => SAYS_SO.test(text) || isPlaceholder(text);

/** Whether a machine may have drawn it: words joined by hyphens or underscores were written by someone. */
export const looksDrawn = (text: string): boolean =>
  (text.match(/[A-Za-z0-9+/]{10,}/g) ?? []).some(
    (run) => hasLetterAndDigit(run) || (isMixed(run) && !/^[a-z]*([A-Z][a-z]{2,})*$/.test(run)),
  );
