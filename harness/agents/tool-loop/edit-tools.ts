import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import * as z from 'zod';
import { confine, readLines } from './snapshot.ts';
import { type Tool, tool } from './tool.ts';

export function editTools(root: string): Tool[] {
  return [
    tool({
      name: 'write_file',
      description: 'Create a file, or replace all of one.',
      input: z.object({ path: z.string(), content: z.string() }),
      async run({ path, content }) {
        const file = await confine(root, path, { mayBeNew: true });
        await mkdir(dirname(file), { recursive: true });
        await writeFile(file, content);
        return `Wrote ${path}.`;
      },
    }),
    tool({
      name: 'edit_file',
      description: 'Replace old_text, which must occur exactly once in the file, with new_text. Give no line numbers.',
      input: z.object({ path: z.string(), old_text: z.string().min(1), new_text: z.string() }),
      async run({ path, old_text, new_text }) {
        const file = await confine(root, path);
        if (!(await readLines(file))) throw new Error(`${path} is not a text file, or is too large to edit.`);
        // Latin-1 keeps every byte of a file that is not UTF-8.
        const content = await readFile(file, 'latin1');
        // read_file shows no carriage returns, so the model sends none.
        const isCrLf = content.includes('\r\n') && !/(?<!\r)\n/.test(content);
        const asInFile = (text: string) =>
          Buffer.from(isCrLf ? text.replace(/\r?\n/g, '\r\n') : text).toString('latin1');
        const around = content.split(asInFile(old_text));
        if (around.length === 1) throw new Error(`old_text is not in ${path}. Read the file, and copy it exactly.`);
        if (around.length > 2) throw new Error(`old_text occurs ${around.length - 1} times. Add the lines around it.`);
        await writeFile(file, around.join(asInFile(new_text)), 'latin1');
        return `Edited ${path}.`;
      },
    }),
  ];
}
