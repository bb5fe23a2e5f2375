import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import type * as z from 'zod';
import { suggest } from './nearest.ts';
import type { Problem } from './problem.ts';

export type Path = readonly PropertyKey[];

/** Makes a problem at the value that `path` leads to, or at its key. */
export type Locate = (path: Path, message: string, part?: 'key') => Problem;

/** An object schema that rejects unknown keys, and names the nearest valid one. */
export const unknownKeyError =
  (shape: object) =>
  (issue: z.core.$ZodRawIssue): string | undefined =>
    issue.code === 'unrecognized_keys'
      ? issue.keys.map((key) => `Unknown key "${key}". ${suggest(key, Object.keys(shape))}`).join('\n')
      : undefined;

/** Parses and checks a YAML file. `value` is set only when there are no problems. */
export function readYaml<T>(file: string, text: string, schema: z.ZodType<T>) {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const at = (offset: number, message: string): Problem => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line, column: col, message };
  };
  const locate: Locate = (path, message, part) => at(offsetOf(document.contents, path, part), message);
  const failed = (problems: Problem[]) => ({ value: undefined, problems, locate });

  const [syntax] = document.errors;
  if (syntax) return failed([at(syntax.pos[0], `This is not valid YAML: ${syntax.message}.`)]);
  let data: unknown;
  try {
    data = document.toJS() ?? {};
  } catch (error) {
    return failed([at(0, `This is not valid YAML: ${(error as Error).message}. Quote a value that starts with *.`)]);
  }
  const parsed = schema.safeParse(data, { reportInput: true });
  if (parsed.success) return { value: parsed.data, problems: [] as Problem[], locate };
  const problems = parsed.error.issues.flatMap((issue) => describe(issue, locate));
  // A misspelt key also leaves the right one missing; the misspelling is the one to read first.
  return failed(problems.sort((a, b) => Number(isMissing(a)) - Number(isMissing(b))));
}

const isMissing = ({ message }: Problem) => message.endsWith('is required.');

function describe(issue: z.core.$ZodIssue, locate: Locate): Problem[] {
  const key = issue.path.findLast((part) => typeof part === 'string') ?? 'The file';
  if (issue.code === 'unrecognized_keys') {
    const messages = issue.message.split('\n');
    return issue.keys.map((name, index) => locate([...issue.path, name], messages[index] ?? issue.message, 'key'));
  }
  if (issue.code === 'invalid_key') return [locate(issue.path, `"${key}" ${issue.issues[0]?.message}`, 'key')];
  if (issue.input === undefined && issue.code !== 'custom') return [locate(issue.path, `"${key}" is required.`, 'key')];
  if (issue.code === 'invalid_value') {
    const hint = suggest(String(issue.input), issue.values.map(String));
    return [locate(issue.path, `"${key}" cannot be ${JSON.stringify(issue.input)}. ${hint}`)];
  }
  if (issue.code === 'invalid_type') {
    const wanted = { array: 'a list', object: 'a map', record: 'a map', string: 'text' }[issue.expected as string];
    const message = `"${key}" must be ${wanted ?? 'a number'}, but is ${JSON.stringify(issue.input)}.`;
    return [locate(issue.path, message)];
  }
  return [locate(issue.path, `"${key}" ${issue.message.replace(/^Too (small|big): expected \w+ to/, 'must')}`)];
}

function offsetOf(root: unknown, path: Path, part?: 'key'): number {
  let node = root;
  let key = root;
  for (const name of path) {
    const pair = isMap(node) && node.items.find((item) => isScalar(item.key) && String(item.key.value) === name);
    const item = isSeq(node) && node.items[Number(name)];
    if (!pair && !item) break;
    [key, node] = pair ? [pair.key, pair.value] : [item, item];
  }
  const chosen = part === 'key' || !isNode(node) ? key : node;
  return (isNode(chosen) && chosen.range?.[0]) || 0;
}
