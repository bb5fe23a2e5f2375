import type { Nodes } from 'mdast';
import { MOST, requireWithin } from './limits.ts';
import { isBlank } from './lines.ts';
import { excerpt, MalformedError } from './malformed.ts';
import { lineOf, typedText } from './markdown.ts';

const CONTAINERS = /^(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t])*/;
const TASK_LINE = /^[ \t]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)?\[[ xX]\][ \t]+\S/;
/** A box with full-width brackets, or ticked with a letter that only looks like an x. */
const FOREIGN_BOX = /^[ \t]*[-*+][ \t]*(?:\[[хХｘＸ×✅✗✘]\]|［.?］)/u;
const COLUMNS_TO_A_LEVEL = 4;

/** Comes before the Markdown parser, whose time grows steeply with nesting and with the length of a list. */
export function requireReadableLines(lines: string[]): void {
  requireWithin(MOST.taskListLines, lines.length, 'lines', 'Split it into several lists.');
  const boxes = lines.filter((line) => TASK_LINE.test(line)).length;
  requireWithin(MOST.tasks, boxes, 'tasks', 'Split it into several lists.');
  let lastTask = -1;
  for (const [index, line] of lines.entries()) {
    if (TASK_LINE.test(line)) lastTask = index;
    requireWithin(
      MOST.linesToATask,
      index - lastTask,
      'lines with no new task',
      'Move the detail to a file of its own.',
      index + 1,
    );
    requireWithin(MOST.taskLineLength, line.length, 'characters', 'Shorten it, or wrap it.', index + 1);
    if (FOREIGN_BOX.test(line))
      throw new MalformedError(
        `"${excerpt(line.trim())}" has no plain checkbox. Type "[ ]" or "[x]" in ASCII.`,
        index + 1,
      );
    const margin = line.match(CONTAINERS)?.[0] ?? '';
    if (isBlank(line)) continue;
    const indent = (margin.match(/^[ \t]*/)?.[0] ?? '').replaceAll('\t', '    ').length;
    const levels = Math.floor(indent / COLUMNS_TO_A_LEVEL) + (margin.match(/[^\s\d]/g)?.length ?? 0);
    requireWithin(MOST.levels, levels, 'levels of nesting', 'Flatten the list.', index + 1);
  }
}

/** Refuses a task that Markdown has taken into something else, which its author did not mean as an example. */
export function refuseHiddenTasks(node: Nodes, source: string): void {
  const hiding = hidingOf(node, source);
  if (hiding) {
    const lines = typedText(node, source).split('\n');
    const index = lines.findIndex((line) => TASK_LINE.test(line));
    if (index >= 0)
      throw new MalformedError(
        `"${excerpt(lines[index]?.trim() ?? '')}" would not count as a task: ${hiding}.`,
        lineOf(node) + index,
      );
  }
  if ('children' in node && node.type !== 'blockquote')
    for (const child of node.children) refuseHiddenTasks(child, source);
}

function hidingOf(node: Nodes, source: string): string | undefined {
  if (node.type === 'heading') return 'the "-" or "=" on the line below makes it a heading. Remove that line';
  if (node.type === 'html') {
    // A model's drafts are no part of its answer.
    if (/^<(think(?:ing)?)>.*<\/\1>$/s.test(node.value.trim())) return undefined;
    if (!node.value.trimStart().startsWith('<!--')) return 'it is part of the HTML above. Leave a blank line before it';
    return node.value.includes('-->')
      ? undefined
      : `the comment on line ${lineOf(node)} never closes. End it with "-->"`;
  }
  if (node.type !== 'code') return undefined;
  const typed = typedText(node, source).trim();
  const fence = typed.match(/^(?:`{3,}|~{3,})/)?.[0];
  if (!fence)
    return 'it is indented so far that it is a code block. Start it at the margin, or fence it if it is an example';
  const isClosed = typed.includes('\n') && typed.endsWith(fence);
  return isClosed ? undefined : `the code block on line ${lineOf(node)} never closes. End it with ${fence}`;
}
