import { relative } from 'node:path';
import { createContext, Script } from 'node:vm';
import { confine, readLines, walkFiles } from './snapshot.ts';

const FILE_TIMEOUT_MS = 1000;
const SEARCH_TIMEOUT_MS = 15_000;

// Run as a script because its timeout is the one thing that can interrupt a backtracking regular expression.
const findMatchingLines = new Script('lines.flatMap((line, index) => (regex.test(line) ? [index] : []))');

/** Yields `file:line: text` for each line under `path` that matches `pattern`. */
export async function* search(root: string, path: string, pattern: string): AsyncGenerator<string> {
  const context = createContext({ regex: new RegExp(pattern), lines: [] });
  const deadline = Date.now() + SEARCH_TIMEOUT_MS;
  for await (const file of walkFiles(await confine(root, path))) {
    if (Date.now() > deadline) throw tooSlow();
    context.lines = (await readLines(file)) ?? [];
    let matches: number[];
    try {
      matches = findMatchingLines.runInContext(context, { timeout: FILE_TIMEOUT_MS });
    } catch {
      throw tooSlow();
    }
    for (const index of matches) yield `${relative(root, file)}:${index + 1}: ${context.lines[index]}`;
  }
}

const tooSlow = () => new Error('The search took too long. Use a simpler pattern or a narrower path.');
