import * as z from 'zod';
import { operation } from './operation.ts';
import { readTaskList } from './start/task-list.ts';

export default operation({ file: z.string() }, async ({ file }, { cwd }) => ({
  tasks: (await readTaskList(cwd, file)).tasks.map(({ source, ...task }) => task),
}));
