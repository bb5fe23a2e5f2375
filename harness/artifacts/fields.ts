import * as z from 'zod';
import type { FrontMatter } from './front-matter.ts';
import { excerpt, MalformedError } from './malformed.ts';

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The ways in which authors fill in a key that they have nothing to say about. */
export const isNothing = (value: unknown) =>
  value === undefined || value === null || (typeof value === 'string' && /^(?:none|n\/a|-|—)?$/i.test(value.trim()));

export function optionalText(value: unknown): unknown {
  if (isNothing(value)) return undefined;
  return typeof value === 'string' ? value.trim() : value;
}

/** The choice that `value` spells in another case; otherwise `value` itself, for the schema to refuse. */
export function spelledChoice(value: unknown, choices: readonly string[]): unknown {
  const fold = (word: string) => word.trim().toLowerCase().replace(/[ -]/g, '_');
  return typeof value === 'string' ? (choices.find((choice) => fold(choice) === fold(value)) ?? value) : value;
}

export function withoutCodeSpan(text: string): string {
  const [, ticks, code] = text.match(/^(`{1,20})([^`].*?)\1$/s) ?? [];
  return ticks && code && !code.includes(ticks) ? code.trim() : text;
}

export function withoutUndefined(record: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(record).filter(([, value]) => value !== undefined));
}

export function missingFrontMatter(key: string, choices: readonly string[]): MalformedError {
  return new MalformedError(
    `the file does not start with front matter. Put nothing before these three lines: "---", "${key}: " with one of ${choices.join(', ')}, and "---".`,
    1,
  );
}

export const citationSchema = z.object({ task: z.string().optional(), commit: z.string().optional() });

const MOST_MESSAGES = 50;

/** Reports every bad field at once, since each retry costs the author an attempt. */
export function checkFields<T>(schema: z.ZodType<T>, fields: unknown, lineOf: FrontMatter['lineOf']): T {
  const result = schema.safeParse(fields, { reportInput: true });
  if (result.success) return result.data;
  const messages = result.error.issues
    .slice(0, MOST_MESSAGES)
    .map((issue) => `Line ${lineOf(issue.path)}: ${explain(issue)}`);
  throw new MalformedError(messages.join('\n'));
}

function explain(issue: z.core.$ZodIssue): string {
  const key = issue.path.at(-1);
  const field = typeof key === 'number' ? `entry ${key + 1} of "${String(issue.path.at(-2))}"` : `"${String(key)}"`;
  const found = issue.input === undefined || issue.input === null ? 'missing' : excerpt(JSON.stringify(issue.input));
  return `${field} is ${found}. Write ${needed(issue)}.`;
}

function needed(issue: z.core.$ZodIssue): string {
  if (issue.code === 'invalid_value') return `exactly one of ${issue.values.join(', ')}`;
  if (issue.code === 'invalid_type' && issue.expected === 'string') {
    return 'text, in single quotes if it starts with punctuation';
  }
  return issue.message;
}
