import { relative } from 'node:path';
import * as z from 'zod';
import { sizeOf } from '../model-server/context-window.ts';
import { search } from './search.ts';
import { confine, listFolder, readLines } from './snapshot.ts';
import { type Tool, tool } from './tool.ts';

const MAX_LINE_CHARS = 400;

export const numbered = (lines: string[]): string[] => lines.map((line, index) => `${index + 1}: ${line}`);

/** `shown` lists the files that the prompt already holds, which are not paid for twice. */
export function readTools(root: string, shown: string[] = []): Tool[] {
  return [
    tool({
      name: 'read_file',
      description: 'Read a text file, with line numbers.',
      input: z.object({ path: z.string(), from_line: z.coerce.number().int().min(1).nullish() }),
      async run({ path, from_line }, room) {
        const file = await confine(root, path);
        if (shown.includes(relative(root, file))) return `All of ${path} is shown above, after the diff.`;
        const lines = await readLines(file);
        if (!lines) throw new Error(`${path} is not a text file, or is too large to read.`);
        const first = from_line ?? 1;
        const hint = (count: number) => `The file has ${lines.length} lines; continue from_line ${first + count}.`;
        return (await bounded(numbered(lines).slice(first - 1), room, hint)) || `${path} has ${lines.length} lines.`;
      },
    }),
    tool({
      name: 'list_files',
      description: 'List one folder. Names of folders end in a slash.',
      input: z.object({ path: z.string().nullish() }),
      async run({ path }, room) {
        const entries = await listFolder(await confine(root, path ?? '.'));
        const names = entries.map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name));
        const hint = (count: number) => `${names.length - count} more entries.`;
        return (await bounded(names, room, hint)) || 'The folder is empty.';
      },
    }),
    tool({
      name: 'search',
      description: 'Find the lines that match a JavaScript regular expression, in one file or under a folder.',
      input: z.object({ pattern: z.string(), path: z.string().nullish() }),
      run: async ({ pattern, path }, room) =>
        (await bounded(search(root, path ?? '.', pattern), room, () => 'Narrow the pattern or the path.')) ||
        'No matches.',
    }),
  ];
}

/** Joins as many lines as fit, and says so when some did not. */
async function bounded(lines: Iterable<string> | AsyncIterable<string>, room: number, hint: (shown: number) => string) {
  const shown: string[] = [];
  let size = 0;
  for await (const line of lines) {
    const clipped = line.length > MAX_LINE_CHARS ? `${line.slice(0, MAX_LINE_CHARS)} [line cut]` : line;
    size += sizeOf(clipped) + 1;
    if (size > room && shown.length > 0) return [...shown, `[Output cut. ${hint(shown.length)}]`].join('\n');
    shown.push(clipped);
  }
  return shown.join('\n');
}
