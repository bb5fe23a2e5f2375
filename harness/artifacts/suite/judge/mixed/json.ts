import type { Owner, Part, Parts } from './parts.ts';

const TOKEN = /"(?:[^"\\\n]|\\.)*"|\/\/.*|\/\*[\s\S]*?\*\/|[{}[\]:,]|[^\s"{}[\]:,/]+/g;

function keyOf(token: string): string {
  try {
    return String(JSON.parse(token));
  } catch {
    return token;
  }
}

/** The members of a JSON object, which may have comments. Undefined if the text is no object. */
export function jsonParts(text: string, owner: Owner, above: string[] = []): Parts | undefined {
  const tokens = [...text.matchAll(TOKEN)].filter(([token]) => token[0] !== '/');
  const [open] = tokens;
  if (open?.[0] !== '{') return undefined;
  const parts: Part[] = [];
  let member: RegExpExecArray[] = [];
  let from = open.index + 1;
  let end = from;
  let depth = 0;

  for (const token of tokens.slice(1)) {
    if (depth > 0 || !',}'.includes(token[0])) {
      depth += Number('{['.includes(token[0])) - Number('}]'.includes(token[0]));
      member.push(token);
      continue;
    }
    const [name, colon] = member;
    const last = member.at(-1);
    if (name && last) {
      if (colon?.[0] !== ':') return undefined;
      end = last.index + last[0].length;
      const keys = [...above, keyOf(name[0])];
      const own = text.slice(name.index, end);
      const inner = owner(keys) === 'both' ? jsonParts(text.slice(colon.index + 1, end), owner, keys) : undefined;
      if (inner) inner.head = text.slice(name.index, colon.index + 1) + inner.head;
      const isJudges = !inner && owner(keys) !== 'code';
      parts.push({ key: keyOf(name[0]), lead: text.slice(from, name.index), text: own, isJudges, inner });
    }
    if (token[0] === '}') return { head: text.slice(0, open.index + 1), parts, tail: text.slice(end), separator: ',' };
    member = [];
    from = token.index + 1;
  }
  return undefined;
}
