/** A stretch of a file that belongs to one side, or that holds smaller parts. */
export interface Part {
  key: string;
  /** The space and comments before it. */
  lead: string;
  text: string;
  isJudges: boolean;
  inner?: Parts;
}

export interface Parts {
  head: string;
  parts: Part[];
  tail: string;
  separator?: string;
}

/** Who owns the value at a path of keys. `both` means that it depends on the keys inside. */
export type Owner = (keys: string[]) => 'code' | 'judge' | 'both';

export const textOf = ({ head, parts, tail, separator = '' }: Parts): string =>
  head + parts.map(({ lead, text, inner }) => lead + (inner ? textOf(inner) : text)).join(separator) + tail;

/** Repeated keys are told apart by their order. */
function byKey(parts: Part[]): Map<string, Part> {
  const counts = new Map<string, number>();
  return new Map(
    parts.map((part) => {
      counts.set(part.key, (counts.get(part.key) ?? 0) + 1);
      return [`${part.key}\n${counts.get(part.key)}`, part];
    }),
  );
}

export const emptied = (parts: Parts): Parts => ({ ...parts, parts: [] });

/** What `own` becomes, given its counterpart on the judge's side. */
function merged(own: Part | undefined, other: Part | undefined): Part | undefined {
  if (own && other && (own.isJudges || other.isJudges)) return { ...other, lead: own.lead };
  if (own?.isJudges) return undefined;
  if (own) return own.inner ? { ...own, inner: spliced(own.inner, other?.inner ?? emptied(own.inner)) } : own;
  if (!other?.inner) return other?.isJudges ? other : undefined;
  const inner = spliced(emptied(other.inner), other.inner);
  return inner.parts.length > 0 ? { ...other, inner } : undefined;
}

/** `own`, with each other key after the one that it follows in `others`. What came last stays last, as a file's tests do. */
function interleaved(own: string[], others: string[]): string[] {
  const followers = new Map(own.map((key): [string, string[]] => [key, []]));
  const last = others.findLastIndex((key) => followers.has(key));
  const first: string[] = [];
  let group = first;
  for (const key of others.slice(0, last + 1)) {
    if (!followers.has(key)) group.push(key);
    group = followers.get(key) ?? group;
  }
  return [...first, ...[...followers].flat(2), ...others.slice(last + 1)];
}

/** The code's parts of `code`, as they are written there, with the judge's parts of `judge`. */
export function spliced(code: Parts, judge: Parts): Parts {
  const own = byKey(code.parts);
  const others = byKey(judge.parts);
  const order = interleaved([...own.keys()], [...others.keys()]);
  const parts = order.flatMap((key) => merged(own.get(key), others.get(key)) ?? []);
  const [first] = parts;
  const margin = /^\s*/.exec((code.parts[0] ?? judge.parts[0])?.lead ?? '')?.[0];
  if (first) parts[0] = { ...first, lead: margin + first.lead.trimStart() };
  return { ...code, parts };
}

/** Lines and items that once began a file have no line break before them. */
export const onNewLines = (parts: Parts): Parts => ({
  ...parts,
  parts: parts.parts.map((part, at) => (at > 0 && part.lead === '' ? { ...part, lead: '\n' } : part)),
});
