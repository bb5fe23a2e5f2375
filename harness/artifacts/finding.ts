import * as z from 'zod';
import { isRecord, optionalText, spelledChoice, withoutCodeSpan, withoutUndefined } from './fields.ts';

export interface Finding {
  id?: string;
  severity: 'blocker' | 'high' | 'medium' | 'low' | 'note';
  claim: string;
  file?: string;
  line?: number;
  fix?: string;
  repro?: string;
  /** The engine's own words, and never a reviewer's: what running the repro showed, and the end of what it printed. */
  proof?: Proof;
  output?: string;
}

const PROOFS = ['confirmed', 'refuted', 'unproven', 'dismissed'] as const;
export type Proof = (typeof PROOFS)[number];

export const findingSchema = z.object(
  {
    severity: z.enum(['blocker', 'high', 'medium', 'low', 'note']).describe('blocker and high block the change'),
    claim: z.string().min(1, 'what is wrong').describe('What is wrong, in one sentence that can be checked'),
    file: z.string().optional().describe('The path, from the root of the repository'),
    line: z.int('a line number, such as 41').min(1).optional().describe('The line number in that file'),
    fix: z.string().optional().describe('What would put it right'),
    repro: z
      .string()
      .optional()
      .describe('A shell command that exits non-zero while the defect is there. Only its last status counts'),
    id: z.string().optional().describe('Only to repeat an open finding that still stands, its id'),
  },
  'a finding with "severity:" and "claim:" keys',
);

export const FINDING_KEYS: readonly string[] = Object.keys(findingSchema.shape);

/** A reviewer that repeats a finding may copy these along with it. */
export const proofSchema = z.object({
  proof: z.enum(PROOFS).optional().catch(undefined),
  output: z.string().optional().catch(undefined),
});

export const withoutProof = ({ proof, output, ...finding }: Finding): Finding => finding;

const FILE_WITH_LINE = /^(.+?)(?::|#L)(\d+)(?:[-–:,]L?\d+){0,20}$/i;
const LINE_OR_RANGE = /^L?(\d+)(?:\s*(?:[-–:,]|\.\.)\s*L?\d+){0,100}$/i;

/** Turns a finding as typed into the shape of `findingSchema`. What it cannot read is left for the schema to refuse. */
export function normaliseFinding(typed: unknown): unknown {
  if (!isRecord(typed)) return typed;
  const file = optionalCode(typed.file);
  const [, path, lineInFile] = (typeof file === 'string' && file.match(FILE_WITH_LINE)) || [];
  return withoutUndefined({
    id: optionalText(typed.id),
    severity: spelledChoice(typed.severity, findingSchema.shape.severity.options),
    claim: typeof typed.claim === 'string' ? typed.claim.trim() : typed.claim,
    file: typeof file === 'string' ? (path ?? file).replace(/^(?:\.\/)+/, '') : file,
    line: firstLine(optionalText(typed.line) ?? lineInFile),
    fix: optionalText(typed.fix),
    repro: optionalCode(typed.repro),
    proof: typed.proof,
    output: typed.output,
  });
}

function optionalCode(value: unknown): unknown {
  const text = optionalText(value);
  return typeof text === 'string' ? withoutCodeSpan(text) : text;
}

function firstLine(value: unknown): unknown {
  const line = Number(typeof value === 'string' && value.match(LINE_OR_RANGE)?.[1]);
  return line >= 1 ? line : value;
}
