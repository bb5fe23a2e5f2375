import { type Origin, readFrontMatter } from './front-matter.ts';
import { asTitle, headlineOf } from './goal.ts';
import { MOST, requireWithin } from './limits.ts';
import { splitLines } from './lines.ts';
import { MalformedError } from './malformed.ts';
import { leadText, lineOf, parseMarkdown } from './markdown.ts';
import { splitFlags, withoutMisspeltFlags } from './task-flags.ts';
import { nameTasks } from './task-ids.ts';
import { findTaskItems } from './task-items.ts';
import { readKeys } from './task-keys.ts';
import { refuseHiddenTasks, requireReadableLines } from './task-list-checks.ts';
import { refuseMeaningfulNotes } from './task-notes.ts';
import type { Task } from './task-schema.ts';
import { unwrapped } from './wrapper.ts';

export type { Task };

/** Reads the form only. `taskListProblems` judges whether the list can be built. */
export function parseTasks(text: string, origin: Origin = 'handed-in'): Task[] {
  const bodyLines = unwrapped(readFrontMatter(text, origin).bodyLines);
  if (origin === 'handed-in') requireReadableLines(bodyLines);
  const markdown = bodyLines.join('\n');
  const root = parseMarkdown(markdown);
  if (origin === 'handed-in') refuseHiddenTasks(root, markdown);
  let auditedUntil = 0;
  const listItems = findTaskItems(root, markdown);
  const items = listItems.map((item) => {
    const line = lineOf(item);
    const { text: heading, flags } = splitFlags(leadText(item, markdown).normalize(), line);
    // A subtask is part of its parent's work, so it needs the same audit.
    if (line <= auditedUntil && !flags.includes('audit')) flags.push('audit');
    if (flags.includes('audit')) auditedUntil = Math.max(auditedUntil, item.position?.end.line ?? 0);
    const source = bodyLines.slice(line - 1, item.position?.end.line).join('\n');
    return { heading, done: item.checked === true, flags, ...readKeys(item, markdown), line, source };
  });
  const tasks = nameTasks(items);
  if (origin === 'handed-in') {
    refuseMeaningfulNotes(tasks, listItems, markdown);
    for (const { check, line } of items)
      requireWithin(MOST.checkLength, check.join('').length, 'characters of checks', 'Put them in a script.', line);
  }
  return tasks;
}

/** Ticks the open tasks among `ids` and changes no other byte. An id that the list lacks is passed over. */
export function tickTasks(text: string, ids: string[]): string {
  const wanted = new Set(ids);
  const open = parseTasks(text, 'stored').filter(({ id, done }) => wanted.has(id) && !done);
  const linesToTick = new Set(open.map(({ line }) => line));
  return text
    .split(/(?<=\n|\r(?!\n))/)
    .map((line, index) => (linesToTick.has(index + 1) ? line.replace(/\[\s\]/, '[x]') : line))
    .join('');
}

export function goalAsTasks(goal: string): string {
  const lines = splitLines(goal.trim());
  const [first] = lines;
  if (!first) throw new MalformedError('The goal is empty. Say what should be built or changed.');
  requireWithin(MOST.taskListLines, lines.length, 'lines', 'Commit the detail as a file, and name that in the goal.');
  const heading = `- [ ] T1 ${goalTitle(goal.trim())}\n`;
  if (lines.length === 1 && first.length < MOST.taskLineLength / 2) return `${heading}  - accept: ${first}\n`;

  // A fence longer than any in the goal keeps its checklists and keys from being read.
  const fence = '`'.repeat((goal.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), 3));
  const block = [`${fence}text`, ...lines, fence].map((line) => line && `    ${line}`);
  return `${heading}  - accept:\n${block.join('\n')}\n`;
}

function goalTitle(goal: string): string {
  const { text, flags } = splitFlags(withoutMisspeltFlags(headlineOf(goal)), 1);
  const title = asTitle(/[\p{L}\p{N}]/u.test(text) ? text : 'The goal');
  return [withoutMisspeltFlags(title), ...flags.map((flag) => `[${flag}]`)].join(' ');
}
