import {
  type Document,
  type ErrorCode,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
  type YAMLError,
} from 'yaml';
import type * as z from 'zod';
import { suggest } from './nearest.ts';
import type { Problem } from './problem.ts';
import { folded } from './spelling.ts';

export type Path = readonly PropertyKey[];

/** Makes a problem at the value that `path` leads to, or at its key. */
export type Locate = (path: Path, message: string, part?: 'key') => Problem;

type Fault = [offset: number, message: string];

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
  const lineCounter = new LineCounter();
  const options = { lineCounter, prettyErrors: false, schema: 'failsafe', merge: true, logLevel: 'error' } as const;
  // Text copied from a web page has a no-break space after a key, where YAML would see no key at all.
  const spaced = text.replace(/^( *(?:- )?[\w-]+:)\u00a0/gm, '$1 ');
  const document = parseDocument(spaced, { ...options, customTags: ['null'] });
  const at = (offset: number, message: string): Problem => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line, column: col, message };
  };
  const locate: Locate = (path, message, part) => at(offsetOf(document.contents, path, part), message);
  const failed = (problems: Problem[]) => ({ value: undefined, problems, locate });

  const [syntax] = document.errors;
  const fault = syntax ? syntaxFault(syntax, text) : misreading(document, text);
  if (fault) return failed([at(...fault)]);
  let data: unknown;
  try {
    data = document.toJS() ?? {};
  } catch (error) {
    return failed([at(0, `Its aliases cannot be expanded: ${(error as Error).message}.`)]);
  }
  const parsed = schema.safeParse(data, { reportInput: true });
  if (parsed.success) return { value: parsed.data, problems: [] as Problem[], locate };
  const problems = parsed.error.issues.flatMap((issue) => describe(issue, locate));
  // A misspelt key also leaves the right one missing; the misspelling is the one to read first.
  return failed(problems.sort((a, b) => Number(isMissing(a)) - Number(isMissing(b)) || a.line - b.line));
}

const isMissing = ({ message }: Problem) => message.endsWith('is required.');

const PLAINER: Partial<Record<ErrorCode, string>> = {
  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation here, and put a value that holds ": " in quotes',
  DUPLICATE_KEY: 'This key is given twice',
  MULTIPLE_DOCS: 'A second document starts here, and the file must hold only one',
};

function syntaxFault({ code, message, pos: [start] }: YAMLError, text: string): Fault {
  const [line = ''] = text.slice(text.lastIndexOf('\n', start - 1) + 1).split('\n', 1);
  const hint = line.includes('\u00a0') ? ' This line has a no-break space: type a plain one.' : '';
  return [start, `This is not valid YAML: ${PLAINER[code] ?? message}.${hint}`];
}

/** The first thing that is valid YAML, but would not mean what it seems to. */
function misreading(document: Document, text: string): Fault | undefined {
  // Walking a document takes time, and most have nothing to find.
  if (!/(^|[\s,:[{])[!*]|__proto__/.test(text)) return undefined;
  const faults: Fault[] = [];
  visit(document, (key, node, outer) => {
    if (!isNode(node)) return;
    const start = node.range?.[0] ?? 0;
    if (isAlias(node)) {
      const target = node.resolve(document);
      if (!target) faults.push([start, 'YAML reads a value that starts with * as an alias. Put it in quotes.']);
      else if (outer.includes(target)) faults.push([start, `The alias *${node.source} is inside what it stands for.`]);
    } else if (node.tag?.startsWith('!')) {
      // Otherwise `run: ! grep TODO` would lose its "!", and pass exactly when it should fail.
      faults.push([text.lastIndexOf(node.tag, start - 1), 'YAML drops a leading ! as a tag. Put the value in quotes.']);
    } else if (key === 'key' && isScalar(node) && node.value === '__proto__') {
      faults.push([start, '"__proto__" cannot be a key.']);
    }
  });
  return faults[0];
}

const TYPES: Record<string, string> = { array: 'a list', object: 'a map', record: 'a map', string: 'text' };

// Only a single value is repeated back: a map under "env" may well hold a secret.
function describeValue(value: unknown): string {
  if (typeof value !== 'object') return JSON.stringify(value);
  return Array.isArray(value) ? 'a list' : 'a map';
}

function describe(issue: z.core.$ZodIssue, locate: Locate): Problem[] {
  const { path, input } = issue;
  const key = path.findLast((part) => typeof part === 'string');
  const say = (message: string, part?: 'key') => [locate(path, `${key ? `"${key}"` : 'The file'} ${message}`, part)];
  if (issue.code === 'unrecognized_keys') {
    const messages = issue.message.split('\n');
    return issue.keys.map((name, index) => locate([...path, name], messages[index] ?? issue.message, 'key'));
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
