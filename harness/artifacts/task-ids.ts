import { MalformedError } from './malformed.ts';

interface Unnamed {
  heading: string;
  needs: string[];
  line: number;
}

const FIRST_WORD =
  /^(\*\*|`|\[|)([\p{L}\p{N}](?:[\p{L}\p{M}\p{N}_.-]{0,58}[\p{L}\p{M}\p{N}])?)([:.)]?)(\*\*|`|\]|)([:.)]?)(?:\s+[-–—:](?=\s))?(?:\s+|$)/u;
const NUMBERED = /^([\p{Lu}\p{Ll}]|\p{Lu}{2,4}|[Tt]ask|(?:\p{L}[\p{L}\p{M}\d]*[-_.])+|)\d+(?:[._-]\d+)*[a-z]?$/u;
/** Words that are shaped like an id but usually begin a title. */
const TECHNICAL_TERM =
  /^(?:\d+[a-z]?|s3|ec2|k8s|i18n|a11y|l10n|x(?:11|64|86)|[qv][\d.]+|(?:aes|arm|base|cp|css|cve|es|h\.?(?=26)|html|http|ie|iso|md|mp|node|oauth|pep|python|rfc|rs|sha|tls|utf)-?[\d.-]+)$/i;

/** Splits each heading into an id and a title. A task without an id gets `T` and its position, or the next free one. */
export function nameTasks<T extends Unnamed>(items: T[]): (Omit<T, 'heading'> & { id: string; title: string })[] {
  const splits = items.map(({ heading }) => splitFirstWord(heading));
  const firstWords = new Set(splits.flatMap((split) => split?.word ?? []));
  const needed = new Set(items.flatMap(({ needs }) => needs).map(spellerOf(firstWords)));
  const isId = ({ word, punctuated }: FirstWord) => {
    if (needed.has(word)) return true;
    const prefix = word.match(NUMBERED)?.[1];
    if (prefix === undefined) return false;
    // "S3" is an id in a list that also has "S1", and "3." is one anywhere.
    return !TECHNICAL_TERM.test(word) || firstWords.has(`${prefix}1`) || (punctuated && prefix === '');
  };
  const given = splits.map((split) => (split && isId(split) ? split : undefined));

  // Compared without case, since ids name files and branches.
  const used = new Set(given.map((split) => split?.word.toUpperCase()));
  let number = 0;
  const derive = (position: number) => {
    number = Math.max(number + 1, position);
    while (used.has(`T${number}`)) number++;
    return `T${number}`;
  };

  const named = items.map(({ heading, ...item }, index) => {
    const title = given[index]?.rest ?? heading;
    if (title === '') {
      throw new MalformedError('this task has no title. Write it as "- [ ] T1 What to build".', item.line);
    }
    return { id: given[index]?.word ?? derive(index + 1), title, ...item };
  });
  const spell = spellerOf(new Set(named.map(({ id }) => id)));
  return named.map((task) => ({ ...task, needs: [...new Set(task.needs.map(spell))] }));
}

/** Gives the id that a word spells, in whatever letter case. */
function spellerOf(ids: Set<string>): (word: string) => string {
  const byCase = new Map([...ids].reverse().map((id) => [id.toLowerCase(), id]));
  return (word) => (ids.has(word) ? word : (byCase.get(word.toLowerCase()) ?? word));
}

interface FirstWord {
  word: string;
  punctuated: boolean;
  rest: string;
}

function splitFirstWord(heading: string): FirstWord | undefined {
  const [match, opener = '', word, inner, closer, outer] = heading.match(FIRST_WORD) ?? [];
  if (!match || !word) return undefined;
  const rest = heading.slice(match.length);
  // In "**T1 Title**" the emphasis closes after the title.
  return { word, punctuated: Boolean(inner || outer), rest: opener && !closer ? rest.replace(opener, '') : rest };
}
