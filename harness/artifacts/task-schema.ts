import * as z from 'zod';

/** The keys that a task's sub-bullets may have. */
export const taskKeysSchema = z.object({
  accept: z.array(z.string()).describe('What can be observed once the task is done. Repeat the key for each criterion'),
  check: z.array(z.string()).optional().describe('A shell command that exits 0 once the task is built'),
  needs: z.array(z.string()).optional().describe('Ids of the tasks that must land first, separated by commas'),
  files: z.array(z.string()).optional().describe('Globs of the files that it will change, separated by commas'),
  priority: z.int().optional().describe('A whole number that orders the tasks which are ready'),
});

export const taskFlagSchema = z
  .enum(['audit', 'skip-skeptic'])
  .describe('The first demands an audit before the task lands; the second marks a small, safe change');

export type TaskKey = keyof typeof taskKeysSchema.shape;
export type TaskFlag = z.infer<typeof taskFlagSchema>;

export interface Task {
  id: string;
  title: string;
  done: boolean;
  flags: TaskFlag[];
  accept: string[];
  check: string[];
  needs: string[];
  files: string[];
  priority?: number;
  line: number;
  /** The item's own Markdown, subtasks included, verbatim but for LF line ends. */
  source: string;
}
