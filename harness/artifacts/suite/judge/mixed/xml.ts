import type { Owner, Part, Parts } from './parts.ts';

const TAG = /<!--[\s\S]*?-->|<!\[CDATA\[[\s\S]*?\]\]>|<(\/?)([\w.:-]+)(?![\w.:-])(?:"[^"]*"|'[^']*'|[^<>"'])*>/g;

/** The children of the outermost element. A `<plugin>` goes by its artifactId. Undefined if the tags do not pair. */
export function xmlParts(text: string, owner: Owner, above: string[] = []): Parts | undefined {
  const [root, ...tags] = [...text.matchAll(TAG)].filter((tag) => tag[2]);
  if (!root) return undefined;
  const parts: Part[] = [];
  const head = text.slice(0, root.index + root[0].length);
  let [from, start, depth] = [head.length, 0, 0];

  for (const { 0: tag, 1: isClosing, 2: name = '', index } of tags) {
    if (depth === 0 && isClosing) return { head, parts, tail: text.slice(from) };
    if (depth === 0) start = index;
    if (!tag.endsWith('/>')) depth += isClosing ? -1 : 1;
    if (depth > 0) continue;
    const own = text.slice(start, index + tag.length);
    const key = name === 'plugin' ? (/<artifactId>\s*([^<\s]*)/.exec(own)?.[1] ?? name) : name;
    const keys = [...above, key];
    const inner = owner(keys) === 'both' ? xmlParts(own, owner, keys) : undefined;
    parts.push({ key, lead: text.slice(from, start), text: own, isJudges: !inner && owner(keys) !== 'code', inner });
    from = index + tag.length;
  }
  return undefined;
}
