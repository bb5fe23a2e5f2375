import type { ListItem, Nodes, Root } from 'mdast';
import { excerpt, MalformedError } from './malformed.ts';
import { isCheckbox, leadText, lineOf, subItems, typedText } from './markdown.ts';
import { keyOf } from './task-keys.ts';

const BULLET = /^\s*(?:[-*+•–](?!\*)|\d+[.)])\s*/;
const ANY_CHECKBOX = /^\[\s*(?:[xX~/✓✔-]\s*)?\](?![(:])/;

/**
 * The list items that are tasks, in order. Quotations and code hold none.
 * Markdown reads a mistyped task or key as prose; that is refused here rather than lost.
 */
export function findTaskItems(root: Root, source: string): ListItem[] {
  const tasks: ListItem[] = [];

  function visitItem(item: ListItem, place: 'free' | 'under-task' | 'near-task' | 'under-key'): void {
    const text = leadText(item, source);
    const isTask = isCheckbox(item) && place !== 'under-key';
    const key = isCheckbox(item) ? undefined : keyOf(text);
    if (!isCheckbox(item) && ANY_CHECKBOX.test(text)) throw strayTask(text, lineOf(item));
    if (key && (place === 'near-task' || place === 'under-key')) throw strayKey(key, lineOf(item));
    if (isTask) tasks.push(item);

    for (const [index, node] of item.children.entries()) {
      refuseStrayLines(node, source, { skip: index === 0 ? 1 : 0, keys: isTask || place !== 'free' });
    }
    for (const child of subItems(item)) {
      if (isTask) visitItem(child, 'under-task');
      else if (place === 'under-task') visitItem(child, key ? 'under-key' : 'near-task');
      else visitItem(child, place);
    }
  }

  let followsTask = false;
  for (const node of root.children) {
    if (node.type !== 'list') {
      refuseStrayLines(node, source, { skip: 0, keys: false });
      followsTask = false;
      continue;
    }
    for (const item of node.children) {
      visitItem(item, followsTask ? 'near-task' : 'free');
      followsTask = isCheckbox(item);
    }
  }
  return tasks;
}

function refuseStrayLines(node: Nodes, source: string, { skip, keys }: { skip: number; keys: boolean }): void {
  const typed = node.type === 'paragraph' || node.type === 'code' ? typedText(node, source) : '';
  // Within a task, an indented code block is usually a bullet that was indented too far.
  if (node.type === 'code' && (!keys || /^\s*(?:```|~~~)/.test(typed))) return;
  for (const [index, line] of typed.split('\n').entries()) {
    if (index < skip) continue;
    const text = line.replace(BULLET, '').trim();
    if (ANY_CHECKBOX.test(text)) throw strayTask(line.trim(), lineOf(node) + index);
    const key = keys && keyOf(text);
    if (key) throw strayKey(key, lineOf(node) + index);
  }
}

const strayTask = (text: string, line: number) =>
  new MalformedError(
    `"${excerpt(text)}" looks like a task, but Markdown does not read it as one. Write "- [ ] T1 Title" or "- [x] T1 Title", and indent a subtask by two spaces.`,
    line,
  );

const strayKey = (key: string, line: number) =>
  new MalformedError(
    `"${key}:" is not a bullet directly under a task, so it would not count. Write "- ${key}: …" with its dash under the task's "[".`,
    line,
  );
