import { isMap, isNode, isSeq } from 'yaml';
import type * as z from 'zod';
import { suggest } from './nearest.ts';
import type { Problem } from './problem.ts';
import { folded } from './spelling.ts';
import { parseInAnyCase } from './yaml-case.ts';
import { parseYaml } from './yaml-document.ts';

export type Path = readonly PropertyKey[];

/** Makes a problem at the value that `path` leads to, or at its key. */
export type Locate = (path: Path, message: string, part?: 'key') => Problem;

const MOST_PROBLEMS = 100;

/** An object schema that rejects unknown keys, and names the nearest valid one. */
export const unknownKeyError =
  (shape: object) =>
  (issue: z.core.$ZodRawIssue): string | undefined =>
    issue.code === 'unrecognized_keys'
      ? issue.keys.map((key) => `Unknown key ${JSON.stringify(key)}. ${hintFor(key, Object.keys(shape))}`).join('\n')
      : undefined;

const hintFor = (key: string, known: string[]) =>
  /\S \S/.test(key) ? 'If this line is one value that holds ": ", put it in quotes.' : suggest(key, known);

/**
 * Parses and checks a YAML file. `value` is set only when there are no problems.
 * Values reach `schema` as the text that was typed, so that 1.10 stays 1.10 and `true` can be a command.
 */
export function readYaml<T>(file: string, text: string, schema: z.ZodType<T>) {
  const { document, at, problem } = parseYaml(file, text);
  const locate: Locate = (path, message, part) => at(offsetOf(document.contents, path, part), message);
  const failed = (problems: Problem[]) => ({ value: undefined, problems, locate });

  if (problem) return failed([problem]);
  let data: unknown;
  try {
    data = document.toJS({ maxAliasCount: -1 }) ?? {};
  } catch (error) {
    return failed([at(0, `Its aliases cannot be expanded: ${(error as Error).message}.`)]);
  }
  const parsed = parseInAnyCase(schema, data);
  if (parsed.success) return { value: parsed.data, problems: [] as Problem[], locate };
  const problems = parsed.error.issues.slice(0, MOST_PROBLEMS).flatMap((issue) => describe(issue, locate));
  // A misspelt key also leaves the right one missing; the misspelling is the one to read first.
  return failed(problems.sort((a, b) => Number(isMissing(a)) - Number(isMissing(b)) || a.line - b.line));
}

const isMissing = ({ message }: Problem) => message.endsWith('is required.');

const TYPES: Record<string, string> = { array: 'a list', object: 'a map', record: 'a map', string: 'text' };

// Only a single value is repeated back: a map under "env" may well hold a secret.
function describeValue(value: unknown): string {
  if (typeof value !== 'object') return JSON.stringify(value).replace(/^(.{200}).+/, '$1…');
  return Array.isArray(value) ? 'a list' : 'a map';
}

function describe(issue: z.core.$ZodIssue, locate: Locate): Problem[] {
  const { path, input } = issue;
  const key = path.findLast((part) => typeof part === 'string');
  const say = (message: string, part?: 'key') => [locate(path, `${key ? `"${key}"` : 'The file'} ${message}`, part)];
  if (issue.code === 'unrecognized_keys') {
    const messages = issue.message.split('\n');
    return issue.keys
      .slice(0, MOST_PROBLEMS)
      .map((name, index) => locate([...path, name], messages[index] ?? issue.message, 'key'));
  }
  if (issue.code === 'invalid_key') return say(String(issue.issues[0]?.message), 'key');
  if (input === undefined && issue.code !== 'custom') return say('is required.', 'key');
  if (input === null || input === '') {
    return typeof path.at(-1) === 'number' ? say('has an empty item.') : say('is empty. Give it a value.', 'key');
  }
  if (issue.code === 'invalid_value') {
    return say(`cannot be ${describeValue(input)}. ${suggest(String(input), issue.values.map(String))}`);
  }
  const wanted = issue.code === 'invalid_type' && issue.message.startsWith('Invalid input') && TYPES[issue.expected];
  if (!wanted) return say(issue.message);
  const hint = wanted === 'text' ? ' Put text in quotes if it starts with [ or {, or holds ": ".' : '';
  return say(`must be ${wanted}, but is ${describeValue(input)}.${hint}`);
}

function offsetOf(root: unknown, path: Path, part?: 'key'): number {
  let node = root;
  let key = root;
  for (const name of path) {
    const pairs = isMap(node) ? node.items : [];
    const pair =
      pairs.find(({ key }) => String(key) === name) ??
      pairs.find(({ key }) => folded(String(key)) === folded(String(name)));
    const item = isSeq(node) && node.items[Number(name)];
    if (!pair && !item) break;
    [key, node] = pair ? [pair.key, pair.value] : [item, item];
  }
  const chosen = part === 'key' || !isNode(node) ? key : node;
  return (isNode(chosen) && chosen.range?.[0]) || 0;
}
