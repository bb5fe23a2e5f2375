import type { ListItem, Nodes, Root } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';

export const parseMarkdown = (source: string): Root =>
  fromMarkdown(source, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });

export const lineOf = (node: Nodes) => node.position?.start.line ?? 1;

/** A node as it was typed. Its parsed text would have lost the stars of `src/**` and the underscores of `__init__`. */
export const typedText = (node: Nodes, source: string) =>
  source.slice(node.position?.start.offset, node.position?.end.offset);

export const isCheckbox = (item: ListItem) => typeof item.checked === 'boolean';

export const subItems = (item: ListItem) =>
  item.children.flatMap((node) => (node.type === 'list' ? node.children : []));

/** The first paragraph of a list item, as typed, without its checkbox or its indentation. */
export function leadText(item: ListItem, source: string): string {
  const [first] = item.children;
  if (first?.type !== 'paragraph') return '';
  const text = typedText(first, source);
  // The paragraph's position takes in the checkbox only when markup follows it.
  return (isCheckbox(item) ? text.replace(/^\[[\sxX]\]\s+/, '') : text).replace(/\n[ \t]+/g, '\n').trim();
}
