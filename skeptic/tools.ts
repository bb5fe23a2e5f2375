import { tool } from 'ai';
import * as z from 'zod';
import { search } from './search.ts';
import { confine, listFolder, readLines } from './snapshot.ts';

// Every result stays in the conversation, and a local model's context is small.
const MAX_OUTPUT_CHARS = 8000;
const MAX_LINE_CHARS = 400;

const repositoryPath = z.string().describe("Relative to the repository's root");

/** Read-only tools on a snapshot. The model is shown any error they throw, and carries on. */
export function snapshotTools(root: string) {
  return {
    read_file: tool({
      description: 'Read a text file, with line numbers.',
      inputSchema: z.object({ path: repositoryPath, from_line: z.number().int().min(1).default(1) }),
      async execute({ path, from_line }) {
        const lines = await readLines(await confine(root, path));
        if (!lines) throw new Error(`${path} is not a text file, or is too large to read.`);
        const numbered = lines.map((line, index) => `${index + 1}: ${line}`).slice(from_line - 1);
        const hint = (shown: number) => `The file has ${lines.length} lines; continue from_line ${from_line + shown}.`;
        return (await bounded(numbered, hint)) || `${path} has ${lines.length} lines.`;
      },
    }),
    list_files: tool({
      description: 'List one folder. Names of folders end in a slash.',
      inputSchema: z.object({ path: repositoryPath.default('.') }),
      async execute({ path }) {
        const entries = await listFolder(await confine(root, path));
        const names = entries.map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name));
        return (await bounded(names, (shown) => `${names.length - shown} more entries.`)) || 'The folder is empty.';
      },
    }),
    search: tool({
      description: 'Find the lines that match a pattern, in one file or under a folder.',
      inputSchema: z.object({
        pattern: z.string().describe('A case-sensitive JavaScript regular expression'),
        path: repositoryPath.default('.'),
      }),
      execute: async ({ pattern, path }) =>
        (await bounded(search(root, path, pattern), () => 'Narrow the pattern or the path.')) || 'No matches.',
    }),
  };
}

/** Joins as many lines as fit, and says so when some did not. */
async function bounded(lines: Iterable<string> | AsyncIterable<string>, hint: (shown: number) => string) {
  const shown: string[] = [];
  let size = 0;
  for await (const line of lines) {
    const clipped = line.length > MAX_LINE_CHARS ? `${line.slice(0, MAX_LINE_CHARS)} [line cut]` : line;
    size += clipped.length + 1;
    if (size > MAX_OUTPUT_CHARS) return [...shown, `[Output cut. ${hint(shown.length)}]`].join('\n');
    shown.push(clipped);
  }
  return shown.join('\n');
}
