import * as z from 'zod';
import { NAME } from './spelling.ts';
import { unknownKeyError } from './yaml-source.ts';

export const strict = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.strictObject(shape, { error: unknownKeyError(shape) });

/** One value or a list of them; always a list once parsed. */
export const oneOrMore = <T>(item: z.ZodType<T>) =>
  z.preprocess((value) => (value === null ? [] : [value].flat()), z.array(item));

/** A map whose key may be left empty, as it is when all its lines are commented out. */
export const orEmpty = <T>(map: z.ZodType<T>) => z.preprocess((value) => value ?? {}, map);

export const numeral = (pattern: RegExp, help: string) => z.string(help).regex(pattern, help).transform(Number);

const COUNT_HELP = 'must be a whole number, 1 or more.';

/** Such as 5, 200_000, 32k or 2M. */
export const count = z
  .string(COUNT_HELP)
  .regex(/^([1-9]\d{0,14}|[1-9]\d{0,2}(_\d{3}){1,4}|[1-9]\d{0,8}[kKmM])$/, COUNT_HELP)
  .transform((text) => Number(text.replaceAll('_', '').replace(/k/i, 'e3').replace(/m/i, 'e6')));

/** Names become parts of file names. */
const MOST_NAME_LENGTH = 200;

export const name = z
  .string()
  .regex(
    new RegExp(`^(?=\\p{L})${NAME}$`, 'u'),
    'must be a name: a letter, then letters, digits, "-" or "_" (no file ending).',
  )
  .max(MOST_NAME_LENGTH, `must be a name of at most ${MOST_NAME_LENGTH} characters.`);

const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const DURATION_HELP = 'must be a time above zero with its unit, such as 90s, 20m or 2h.';

const SPAN = /(\d{1,15}(?:\.\d+)?) ?(ms|s|m|h|d) ?/g;

export const duration = z
  .string(DURATION_HELP)
  .toLowerCase()
  .regex(new RegExp(`^(?=.*[1-9])(${SPAN.source})+$`), DURATION_HELP)
  .transform((text) =>
    [...text.matchAll(SPAN)].reduce(
      (ms, [, amount, unit]) => ms + Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS],
      0,
    ),
  );

const glob = z.string().regex(/^(?!!?(\/|\.\.\/))./, 'takes paths from the top of the repository, such as src/**.');

const stepKeys = {
  persona: name.optional(),
  run: name.optional(),
  approve: z
    .string()
    .regex(/^(?!(true|false)$)\s*\S/i, 'must be the question to ask the operator.')
    .optional(),
  call: name.optional(),
  reads: oneOrMore(name).default([]),
  feedback: oneOrMore(name).default([]),
  writes: name.optional(),
  edits: oneOrMore(glob).default([]),
  gate: oneOrMore(name).default([]),
  with: orEmpty(z.record(name, z.string())),
  next: z.union([z.string(), z.record(z.string(), z.string())], 'must be a step, or a map from outcome to step.'),
  requires: oneOrMore(
    z.string().regex(new RegExp(`^${NAME}\\.${NAME}$`, 'u'), 'must name receipts as STEP.OUTCOME.'),
  ).default([]),
  max: count.optional(),
  timeout: duration.optional(),
  each: name.optional(),
  limit: count.optional(),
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
  description: z.string().nullish(),
  inputs: oneOrMore(name).default(['goal']),
  steps,
});
