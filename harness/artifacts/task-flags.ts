import { MalformedError } from './malformed.ts';
import { nearMiss } from './near-miss.ts';
import { type TaskFlag, taskFlagSchema } from './task-schema.ts';

const SPELLINGS = new Map<string, TaskFlag>([
  ...taskFlagSchema.options.map((flag) => [flag, flag] as const),
  ['escalate', 'audit'],
]);

// Code spans are matched only to be stepped over. `list[audit]` and `[audit](url)` are not tags either.
const CODE_OR_TAG = /(?<!`)(`{1,8})(?!`).*?\1|(?<![\w/])(\*\*|)\\?\[([\w ,-]+)\\?\]\2(?!\()/g;
const TRAILING_TAGS_AS_CODE = /(?:\s`\[[\w ,-]+\]`){1,8}$/;

/** A title that only speaks of this flag must not lose its review. */
const SKIP_IN_A_SENTENCE = /\S \p{L}+ \[skip-skeptic\] \p{Ll}/u;

export function splitFlags(heading: string, line: number): { text: string; flags: TaskFlag[] } {
  const flags = new Set<TaskFlag>();
  const text = replaceTags(heading, (tag, words) => {
    if (words.join() === 'skip-skeptic' && SKIP_IN_A_SENTENCE.test(heading)) return tag;
    for (const word of words) {
      const meant = misspeltFlag(word);
      if (meant) throw new MalformedError(`"[${word}]" is not a flag. Write "[${meant}]", or drop the brackets.`, line);
    }
    const found = words.flatMap((word) => SPELLINGS.get(word) ?? []);
    for (const flag of found) flags.add(flag);
    return found.length === words.length ? '' : tag;
  });
  return { text: text.replace(/\s+/g, ' ').trim(), flags: [...flags] };
}

/** Makes free prose safe to use as a title: brackets that would be refused as a misspelt flag become parentheses. */
export function withoutMisspeltFlags(prose: string): string {
  return replaceTags(prose, (tag, words) => (words.some(misspeltFlag) ? tag.replace('[', '(').replace(']', ')') : tag));
}

function replaceTags(text: string, replace: (tag: string, words: string[]) => string): string {
  const replaceTag = (match: string, _ticks: string, _bold: string, inside?: string) =>
    inside === undefined
      ? match
      : replace(
          match,
          inside
            .toLowerCase()
            .split(',')
            .map((word) => word.trim()),
        );
  return text
    .replace(TRAILING_TAGS_AS_CODE, (tags) => {
      const bare = tags.replaceAll('`', '');
      const words = bare.toLowerCase().match(/[\w-]+/g) ?? [];
      return words.some((word) => SPELLINGS.has(word) || misspeltFlag(word)) ? bare : tags;
    })
    .replace(CODE_OR_TAG, replaceTag);
}

function misspeltFlag(word: string): string | undefined {
  if (SPELLINGS.has(word) || word === 'audio') return undefined;
  return /^audit(?:or|ed)$/.test(word) ? 'audit' : nearMiss(word, [...SPELLINGS.keys()]);
}
