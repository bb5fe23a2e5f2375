import * as z from 'zod';
import { unknownKeyError } from './yaml-source.ts';

export const strict = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.strictObject(shape, { error: unknownKeyError(shape) });

/** One value or a list of them; always a list once parsed. */
export const oneOrMore = <T>(item: z.ZodType<T>) =>
  z.preprocess((value) => (value === null ? [] : [value].flat()), z.array(item));

export const name = z
  .string()
  .regex(/^[A-Za-z][\w-]*$/, 'must be a name: a letter, then letters, digits, "-" or "_" (no file ending).');

const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const DURATION_HELP = 'must be a time with its unit, such as 90s, 20m or 2h.';

const duration = z
  .string(DURATION_HELP)
  .regex(/^\d+(\.\d+)? ?(ms|s|m|h|d)$/, DURATION_HELP)
  .transform((text) => Number.parseFloat(text) * UNIT_MS[text.replace(/[\d. ]/g, '') as keyof typeof UNIT_MS]);

const stepKeys = {
  persona: name.optional(),
  run: name.optional(),
  approve: z.string().min(1).optional(),
  call: name.optional(),
  reads: oneOrMore(name).default([]),
  feedback: oneOrMore(name).default([]),
  writes: name.optional(),
  edits: oneOrMore(z.string().min(1)).default([]),
  gate: oneOrMore(name).default([]),
  with: z
    .record(name, z.union([z.string(), z.number(), z.boolean()], 'must be text, a number or a boolean.'))
    .default({}),
  next: z.union([z.string(), z.record(z.string(), z.string())], 'must be a step, or a map from outcome to step.'),
  requires: oneOrMore(z.string().regex(/^[\w-]+\.[\w-]+$/, 'must name receipts as STEP.OUTCOME.')).default([]),
  max: z.int().positive().optional(),
  timeout: z.preprocess(String, duration).optional(),
  each: name.optional(),
  limit: z.int().positive().optional(),
  lock: name.optional(),
};

export type StepSource = z.output<z.ZodObject<typeof stepKeys>> & { steps?: StepsSource };
export type StepsSource = Record<string, StepSource>;

const steps: z.ZodType<StepsSource> = z.lazy(() =>
  z
    .record(name, strict({ ...stepKeys, steps: steps.optional() }))
    .refine((all) => Object.keys(all).length > 0, 'needs at least one step.'),
);

export const workflowSchema = strict({
  name,
  description: z.string().optional(),
  inputs: oneOrMore(name).default(['goal']),
  steps,
});
