import * as z from 'zod';
import {
  checkFields,
  citationSchema,
  missingFrontMatter,
  optionalText,
  spelledChoice,
  withoutUndefined,
} from './fields.ts';
import { readFrontMatter } from './front-matter.ts';
import { MalformedError } from './malformed.ts';

export interface Briefing {
  status: 'done' | 'blocked';
  body: string;
  task?: string;
}

export const briefingSchema = z.object({
  status: z.enum(['done', 'blocked']).describe('blocked stops the task with your reason, and costs no retry'),
});

export function parseBriefing(text: string): Briefing {
  const { data, body, lineOf } = readFrontMatter(text);
  const statuses = briefingSchema.shape.status.options;
  if (!data) throw missingFrontMatter('status', statuses);

  const fields = checkFields(
    briefingSchema.extend({ task: citationSchema.shape.task }),
    withoutUndefined({ status: spelledChoice(data.status, statuses), task: optionalText(data.task) }),
    lineOf,
  );
  if (fields.status === 'blocked' && body === '') {
    throw new MalformedError(
      'the status is blocked, but no reason follows. Below the closing "---", say what stopped you and what would help.',
      lineOf(['status']),
    );
  }
  return { ...fields, body };
}
