import type { ListItem } from 'mdast';
import { isNothing, withoutCodeSpan } from './fields.ts';
import { MalformedError } from './malformed.ts';
import { isCheckbox, leadText, lineOf, subItems, typedText } from './markdown.ts';
import { nearMiss } from './near-miss.ts';
import { type Task, type TaskKey, taskKeysSchema } from './task-schema.ts';

const KEYS = taskKeysSchema.keyof().options;
const LABEL = /^(\*\*|__|[*_`]|)([A-Za-z]+)(?:\1\s?[:：]|\s?[:：]\1)\s*/;
/** One letter away from a key, and a likely start for a note. */
const ORDINARY_WORDS = ['fixes', 'filed', 'fills', 'feeds', 'seeds', 'tiles', 'accent'];
const CODE_SPAN_OR_GLOB = /`[^`]+`|(?:\{[^}]{0,200}\}|[^,、，`\n])+/g;

const labelOf = (text: string) => text.match(LABEL)?.[2]?.toLowerCase();

export const keyOf = (text: string): TaskKey | undefined => KEYS.find((key) => key === labelOf(text));

export function readKeys(task: ListItem, source: string): Pick<Task, TaskKey> {
  const keys: Pick<Task, TaskKey> = { accept: [], check: [], needs: [], files: [] };
  for (const bullet of subItems(task).filter((item) => !isCheckbox(item))) {
    const text = leadText(bullet, source);
    const line = lineOf(bullet);
    const key = keyOf(text);
    if (!key) {
      refuseMisspeltKey(labelOf(text), line);
      continue;
    }
    const values = [text.replace(LABEL, ''), ...valuesBelow(bullet, source)].filter((value) => !isNothing(value));
    for (const value of values) {
      if (key === 'accept') keys.accept.push(value);
      else if (key === 'check') keys.check.push(readCommand(value, line));
      else if (key === 'needs') for (const id of readIds(value)) keys.needs.push(id);
      else if (key === 'files') for (const glob of readGlobs(value)) keys.files.push(glob);
      else keys.priority = readPriority(value, keys.priority, line);
    }
  }
  return keys;
}

function valuesBelow(item: ListItem, source: string): string[] {
  return item.children.flatMap((node, index) => {
    if (node.type === 'list') {
      return node.children.flatMap((child) => [leadText(child, source), ...valuesBelow(child, source)]);
    }
    if (node.type === 'code') return node.value;
    return node.type === 'html' || (node.type === 'paragraph' && index === 0) ? [] : typedText(node, source);
  });
}

function refuseMisspeltKey(label: string | undefined, line: number): void {
  const meant = label && !ORDINARY_WORDS.includes(label) && nearMiss(label, KEYS);
  if (meant) throw new MalformedError(`"${label}:" is not a key of a task. Write "${meant}:".`, line);
}

function readCommand(value: string, line: number): string {
  const command = withoutCodeSpan(value);
  // A shell would run the backticks of "`npm test` passes", then run whatever they printed.
  if (command.startsWith('`')) {
    throw new MalformedError(
      `the check ${value} is more than a command. Give the command alone, and repeat "check:" for another.`,
      line,
    );
  }
  return command;
}

export function readIds(value: string): string[] {
  const words =
    value
      .normalize()
      .replace(/\([^()\n]*\)|\.$/g, '')
      .match(/[^\s,、，;&`*[\]]+/g) ?? [];
  return words.filter((word) => word.toLowerCase() !== 'and' && !isNothing(word));
}

function readGlobs(value: string): string[] {
  const parts = value.match(CODE_SPAN_OR_GLOB) ?? [];
  // Where globs are in backticks, a bare "and" or "(new)" beside them is prose.
  const hasCode = value.includes('`');
  const isProse = (part: string) => hasCode && /^(?:and|[.;]|\(.*\))$/i.test(part);
  return parts.map((part) => withoutCodeSpan(part.trim())).filter((part) => part !== '' && !isProse(part));
}

function readPriority(value: string, earlier: number | undefined, line: number): number {
  if (earlier !== undefined) throw new MalformedError('"priority" is given twice. Keep only one.', line);
  const digits = withoutCodeSpan(value);
  if (!/^-?\d{1,15}$/.test(digits)) {
    throw new MalformedError(`"priority" is "${value}". Write a whole number, such as 1, or leave it out.`, line);
  }
  return Number(digits);
}
