import * as z from 'zod';
import { briefingSchema, parseBriefing } from '../../artifacts/briefing.ts';
import { joinFrontMatter } from '../../artifacts/front-matter.ts';
import { MalformedError } from '../../artifacts/malformed.ts';
import { taskListProblems } from '../../artifacts/task-graph.ts';
import { taskFlagSchema } from '../../artifacts/task-schema.ts';
import { parseTasks } from '../../artifacts/tasks.ts';
import { parsed } from './parsed.ts';
import type { Ending } from './tool.ts';

/** An ending whose input is written out as Markdown, which `check` must accept. */
function ending<Input>(
  name: string,
  input: z.ZodType<Input>,
  write: (input: Input) => string,
  check: (text: string) => unknown,
): Ending<string> {
  const fromText = (text: string) =>
    parsed(() => {
      check(text);
      return text;
    });
  return {
    name,
    description: 'Give your answer. This ends your work, so call it last.',
    reminder: 'No other tool is left, so say so if the work is not complete.',
    input,
    fromText,
    fromInput(given) {
      const { data, error } = input.safeParse(given);
      return error ? { problem: z.prettifyError(error) } : fromText(write(data));
    },
  };
}

// Advertised but not enforced: it stops a weak model's rambling where the server holds it to the schema.
const upTo = (maxLength: number, description: string) => z.string().meta({ maxLength, description });

export const briefingEnding = ending(
  'submit_briefing',
  z.object({
    summary: upTo(1500, 'what changed and why, or what stopped you'),
    status: z.enum(briefingSchema.shape.status.options),
    dispute: z.array(upTo(12, 'the id of a finding whose repro is wrong')).nullish(),
  }),
  ({ summary, ...fields }) => joinFrontMatter(fields, summary),
  parseBriefing,
);

const task = z.object({
  id: z
    .string()
    .regex(/^T[0-9]+$/)
    .describe('T1, T2 and so on'),
  title: upTo(120, 'one line'),
  accept: upTo(600, 'what must be true once it is built'),
  check: upTo(300, 'a command that exits 0 once it is built').nullish(),
  needs: z.array(upTo(12, 'the id of an earlier task')).nullish(),
  files: z.array(upTo(200, 'a path or glob that it changes')).nullish(),
  priority: z.int().nullish(),
  flags: z.array(z.enum(taskFlagSchema.options)).nullish(),
});

function writeTask({ id, title, flags, ...keys }: z.infer<typeof task>): string {
  const oneLine = (value: unknown) =>
    [value ?? []]
      .flat()
      .join(', ')
      .replace(/\s*\n\s*/g, ' ');
  const heading = [`- [ ] ${id}`, oneLine(title), ...(flags ?? []).map((flag) => `[${flag}]`)].join(' ');
  const details = Object.entries(keys).flatMap(([key, value]) =>
    oneLine(value) ? `  - ${key}: ${oneLine(value)}` : [],
  );
  return `${[heading, ...details].join('\n')}\n`;
}

export const tasksEnding = ending(
  'submit_tasks',
  z.object({ tasks: z.array(task).min(1) }),
  ({ tasks }) => tasks.map(writeTask).join(''),
  (text) => {
    const problems = taskListProblems(parseTasks(text));
    if (problems.length > 0) throw new MalformedError(problems.join(' '));
  },
);

/** Any prose would pass for such an answer, a model's musing included, so only the call counts. */
export const textEnding: Ending<string> = {
  ...ending('submit_answer', z.object({ text: z.string().min(1).describe('Markdown') }), ({ text }) => text, String),
  fromText: () => ({ problem: 'it calls no tool.' }),
};
