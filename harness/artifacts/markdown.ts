import type { ListItem, Nodes, Root } from 'mdast';
import { fromMarkdown, type Handle } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';

type Point = NonNullable<Nodes['position']>['start'];

const PIECE_LENGTH = 4000;

/** Text is taken as typed, so inline markup need not be parsed, which takes quadratic time on a run of "*" or "[". */
const BLOCKS_ONLY = {
  disable: {
    null: [
      ...[
        'attention',
        'strikethrough',
        'codeText',
        'htmlText',
        'autolink',
        'characterReference',
        'characterEscape',
        'hardBreakEscape',
      ],
      ...['labelStartLink', 'labelStartImage', 'labelEnd', 'gfmFootnoteCall', 'gfmPotentialFootnoteCall'],
      ...['emailAutolink', 'protocolAutolink', 'wwwAutolink'],
    ],
  },
};

const BLOCK_NODES = gfmFromMarkdown().map(({ transforms, ...handlers }) => handlers);

/** The library's own handler takes "[x]" at the margin, after an empty bullet, to be inside a list item. */
const setChecked = (checked: boolean): Handle =>
  function () {
    const parent = this.stack.at(-2);
    if (parent?.type === 'listItem') parent.checked = checked;
  };
const CHECKBOXES = {
  exit: { taskListCheckValueChecked: setChecked(true), taskListCheckValueUnchecked: setChecked(false) },
};

/** Parses in pieces cut between top-level tasks, since the parser's time grows with the square of a list's length. */
export function parseMarkdown(source: string): Root {
  const root: Root = { type: 'root', children: [] };
  const cut = /(?<=\n)[-*+] \[[ xX]\] /g;
  let offset = 0;
  let lines = 0;
  let length = PIECE_LENGTH;
  while (offset < source.length) {
    cut.lastIndex = offset + length;
    const end = cut.exec(source)?.index ?? source.length;
    const piece = source.slice(offset, end);
    const { children } = fromMarkdown(piece, {
      extensions: [gfm(), BLOCKS_ONLY],
      mdastExtensions: [BLOCK_NODES, CHECKBOXES],
    });
    // The cut may have fallen inside a fence or a comment.
    if (end < source.length && children.at(-1)?.type !== 'list') {
      length = piece.length * 2;
      continue;
    }
    for (const node of children) root.children.push(shift(node, offset, lines));
    offset = end;
    lines += piece.split('\n').length - 1;
    length = PIECE_LENGTH;
  }
  return root;
}

function shift<T extends Nodes>(node: T, offset: number, lines: number): T {
  const move = (point: Point) => ({ ...point, line: point.line + lines, offset: (point.offset ?? 0) + offset });
  if (node.position) node.position = { start: move(node.position.start), end: move(node.position.end) };
  if ('children' in node) for (const child of node.children) shift(child, offset, lines);
  return node;
}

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
