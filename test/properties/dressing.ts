import fc from 'fast-check';
import { oneOf } from './support.ts';

export const asTyped = (name) => name;
const capitalised = (name) => name.replace(/\p{L}/u, (letter) => letter.toUpperCase());

/** How an author spells keys and choices. */
export const spelling = oneOf(
  asTyped,
  (name) => name.toUpperCase(),
  (name) => name.toLowerCase(),
  capitalised,
);

const FORMS = {
  tabs: (text) => text.replace(/^(?: {2})+/gm, (indent) => '\t'.repeat(indent.length / 2)),
  blankLines: (text) => `\n\n${text.replaceAll('\n', '\n\n')}`,
  fence: (text, language) => `\`\`\`\`${language}\n${text}\`\`\`\`\n`,
  remarks: (text) => `Sure! Here is the file:\n\n${text}\nNote: tell me if it needs changes.\n`,
  trailingSpaces: (text) => text.replaceAll('\n', ' \t\n'),
  noFinalNewline: (text) => text.trimEnd(),
  crlf: (text) => text.replaceAll('\n', '\r\n'),
  bom: (text) => `\uFEFF${text}`,
};

/** Any mix of the forms that editors and models produce, but for those in `except`. Remarks come only with a fence. */
export const dressing = (...except) => fc.subarray(Object.keys(FORMS).filter((form) => !except.includes(form)));

export const dressed = (text, forms, language = 'markdown') =>
  forms
    .filter((form) => form !== 'remarks' || forms.includes('fence'))
    .reduce((now, form) => FORMS[form](now, language), text);
