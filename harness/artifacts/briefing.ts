import * as z from 'zod';
import { refuseContradiction } from './contradiction.ts';
import {
  checkFields,
  citationSchema,
  isNothing,
  missingFrontMatter,
  optionalText,
  spelledChoice,
  withoutUndefined,
} from './fields.ts';
import { type Origin, readFrontMatter } from './front-matter.ts';
import { MalformedError } from './malformed.ts';

export interface Briefing {
  status: 'done' | 'blocked';
  body: string;
  task?: string;
  /** The ids of findings that the operator is asked to dismiss. */
  dispute?: string[];
}

export const briefingSchema = z.object({
  status: z.enum(['done', 'blocked']).describe('blocked stops the task with your reason, and costs no retry'),
});

const disputeSchema = z.array(z.string().regex(/^F\d+$/, "a finding's id, such as F2")).optional();

function idsIn(typed: unknown): unknown[] | undefined {
  const words = [typed].flat().filter((one) => !isNothing(one));
  const ids = words.flatMap((one) => (typeof one === 'string' ? one.toUpperCase().match(/[^\s,]+/g) : [one]));
  return ids.length > 0 ? ids : undefined;
}

export function parseBriefing(text: string, origin: Origin = 'handed-in'): Briefing {
  const frontMatter = readFrontMatter(text, origin);
  const { data, body, lineOf } = frontMatter;
  const statuses = briefingSchema.shape.status.options;
  if (!data) throw missingFrontMatter('status', statuses);
  if (origin === 'handed-in') refuseContradiction(frontMatter, 'status', statuses);

  const fields = checkFields(
    briefingSchema.extend({ task: citationSchema.shape.task, dispute: disputeSchema }),
    withoutUndefined({
      status: spelledChoice(data.status, statuses),
      task: optionalText(data.task),
      dispute: idsIn(data.dispute ?? data.disputes ?? data.disputed),
    }),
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
