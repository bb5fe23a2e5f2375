import { readFrontMatter } from './front-matter.ts';
import { MalformedError } from './malformed.ts';
import { leadText, lineOf, parseMarkdown } from './markdown.ts';
import { splitFlags, withoutMisspeltFlags } from './task-flags.ts';
import { nameTasks } from './task-ids.ts';
import { findTaskItems } from './task-items.ts';
import { readKeys } from './task-keys.ts';
import type { Task } from './task-schema.ts';

export type { Task };

const LONGEST_GOAL_TITLE = 100;

/** Reads the form only. `taskListProblems` judges whether the list can be built. */
export function parseTasks(text: string): Task[] {
  const { bodyLines } = readFrontMatter(text);
  const markdown = bodyLines.join('\n');
  let auditedUntil = 0;
  const items = findTaskItems(parseMarkdown(markdown), markdown).map((item) => {
    const line = lineOf(item);
    const { text: heading, flags } = splitFlags(leadText(item, markdown), line);
    // A subtask is part of its parent's work, so it needs the same audit.
    if (line <= auditedUntil && !flags.includes('audit')) flags.push('audit');
    if (flags.includes('audit')) auditedUntil = Math.max(auditedUntil, item.position?.end.line ?? 0);
    const source = bodyLines.slice(line - 1, item.position?.end.line).join('\n');
    return { heading, done: item.checked === true, flags, ...readKeys(item, markdown), line, source };
  });
  return nameTasks(items);
}

/** Ticks the open tasks among `ids` and changes no other byte. An id that the list lacks is passed over. */
export function tickTasks(text: string, ids: string[]): string {
  const wanted = new Set(ids);
  const open = parseTasks(text).filter(({ id, done }) => wanted.has(id) && !done);
  const linesToTick = new Set(open.map(({ line }) => line));
  return text
    .split(/(?<=\n|\r(?!\n))/)
    .map((line, index) => (linesToTick.has(index + 1) ? line.replace(/\[\s\]/, '[x]') : line))
    .join('');
}

export function goalAsTasks(goal: string): string {
  const lines = goal.trim().split(/\r\n|\r|\n/);
  const [first] = lines;
  if (!first) throw new MalformedError('The goal is empty. Say what should be built or changed.');
  const heading = `- [ ] T1 ${goalTitle(lines)}\n`;
  if (lines.length === 1) return `${heading}  - accept: ${first}\n`;

  // A fence longer than any in the goal keeps its checklists and keys from being read.
  const fence = '`'.repeat((goal.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), 3));
  const block = [`${fence}text`, ...lines, fence].map((line) => line && `    ${line}`);
  return `${heading}  - accept:\n${block.join('\n')}\n`;
}

function goalTitle(lines: string[]): string {
  const words = (lines.find((line) => /[\p{L}\p{N}]/u.test(line)) ?? '')
    .replace(/^\s*(?:#+\s+|[-*+]\s+(?:\[[ xX]\]\s+)?)/, '')
    .trim();
  const { text, flags } = splitFlags(withoutMisspeltFlags(words), 1);
  const letters = [...(text || 'The goal')];
  const title = letters.slice(0, LONGEST_GOAL_TITLE).join('') + (letters.length > LONGEST_GOAL_TITLE ? '…' : '');
  return [withoutMisspeltFlags(title), ...flags.map((flag) => `[${flag}]`)].join(' ');
}
