import { MalformedError } from './malformed.ts';

interface Unnamed {
  heading: string;
  needs: string[];
  line: number;
}

const FIRST_WORD =
  /^(\*\*|`|\[|)([A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?)([:.)]?)(\*\*|`|\]|)([:.)]?)(?:\s+[-–—:](?=\s))?(?:\s+|$)/;
const NUMBERED = /^([A-Za-z]|[A-Z]{2,4}|[Tt]ask|(?:[A-Za-z][A-Za-z0-9]*[-_.])+|)\d+(?:[._-]\d+)*[a-z]?$/;
/** Words that are shaped like an id but usually begin a title. */
const TECHNICAL_TERM =
  /^(?:\d+[a-z]?|s3|ec2|k8s|i18n|a11y|l10n|x(?:11|64|86)|[qv][\d.]+|(?:aes|arm|base|cp|css|cve|es|h\.?(?=26)|html|http|ie|iso|md|mp|node|oauth|pep|python|rfc|rs|sha|tls|utf)-?[\d.-]+)$/i;

/** Splits each heading into an id and a title. A task without an id gets `T` and its position, or the next free one. */
export function nameTasks<T extends Unnamed>(items: T[]): (Omit<T, 'heading'> & { id: string; title: string })[] {
  const needed = new Set(items.flatMap(({ needs }) => needs));
  const splits = items.map(({ heading }) => splitFirstWord(heading));
  const firstWords = new Set(splits.map((split) => split?.word));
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

  return items.map(({ heading, ...item }, index) => {
    const title = given[index]?.rest ?? heading;
    if (title === '') {
      throw new MalformedError('this task has no title. Write it as "- [ ] T1 What to build".', item.line);
    }
    return { id: given[index]?.word ?? derive(index + 1), title, ...item };
  });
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
