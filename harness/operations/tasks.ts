import * as z from 'zod';
import { operation } from './operation.ts';
import { readTaskList } from './start/task-list.ts';

export default operation({ file: z.string() }, ({ file }, { cwd }) => ({
  tasks: readTaskList(cwd, file).tasks.map(({ source, ...task }) => task),
}));
