import * as z from 'zod';
import { HEAD } from '../../ledger/proof-check.ts';

export const STATEMENT_TYPE = 'https://in-toto.io/Statement/v1';
export const PREDICATE_TYPE = 'urn:dark-factory:landing:v1';

const texts = z.array(z.string());
const listOf = <Shape extends z.ZodRawShape>(shape: Shape) => z.array(z.looseObject(shape)).optional();

/** The parts of a statement that checking it relies on. docs/proof.md describes them all. */
export const STATEMENT = z.looseObject({
  _type: z.literal(STATEMENT_TYPE),
  predicateType: z.literal(PREDICATE_TYPE),
  subject: z.tuple([z.looseObject({ digest: z.object({ gitCommit: z.string(), gitTree: z.string() }) })]),
  predicate: z.looseObject({
    kind: z.enum(['task', 'tick', 'merge']),
    parents: texts,
    run: z.string(),
    task: z.looseObject({ id: z.string() }).optional(),
    ledger: z.looseObject({
      head: HEAD,
      /** The `code.landed` entry that the commit follows from, and its audit path under `head`. */
      landing: z.looseObject({
        type: z.literal('code.landed'),
        seq: z.int(),
        commit: z.string(),
        trunk: z.looseObject({ commit: z.string() }),
      }),
      path: texts,
      /** How many of the first records were there before the statement's key signed any. */
      inherited: z.int().optional(),
    }),
    receipts: listOf({
      step: z.string(),
      confinement: z.string(),
      sockets: texts.optional(),
      missing: texts.optional(),
    }),
    reviewers: listOf({ step: z.string(), sameFamily: z.boolean() }),
    overrides: listOf({ step: z.string(), why: z.string(), waived: texts }),
    doubts: texts.optional(),
    tests: z.looseObject({ total: z.int(), passed: z.int() }).optional(),
  }),
});

export type Statement = z.output<typeof STATEMENT>;
export type Predicate = Statement['predicate'];
