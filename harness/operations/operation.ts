import * as z from 'zod';
import type { Observer } from '../engine/run.ts';
import { UsageError } from '../system/errors.ts';
import type { Decision } from '../workflow/flow.ts';
import type { Standing } from './standing.ts';
import type { Waiting } from './waiting.ts';

export interface Choice {
  choice: Decision;
  why?: string;
}

/** A person who can be asked things now. */
export interface Operator {
  /** Undefined means "not now". `signal` aborts if the question is answered elsewhere. */
  decide(question: Waiting, details: string, signal: AbortSignal): Promise<Choice | undefined>;
  confirm(question: string): Promise<boolean>;
  type(question: string): Promise<string>;
}

/** What a surface, such as the command line, gives an operation. */
export interface Surface extends Observer {
  cwd: string;
  operator?: Operator;
  /** A run has stopped, or has begun to wait, and the operation goes on. */
  onStanding(standing: Standing): void;
}

export interface Operation<Report> {
  input: z.ZodType;
  perform(input: unknown, surface: Surface): Promise<Report>;
}

export function operation<Shape extends z.ZodRawShape, Report>(
  shape: Shape,
  perform: (input: z.output<z.ZodObject<Shape>>, surface: Surface) => Report | Promise<Report>,
): Operation<Report> {
  const input = z.object(shape);
  return {
    input,
    async perform(given, surface) {
      const { success, data, error } = input.safeParse(given);
      if (success) return perform(data, surface);
      throw new UsageError(
        error.issues.map(({ path, message }) => `Bad value for "${String(path[0])}": ${message}`).join('\n'),
      );
    },
  };
}

export const optionalText = z.string().optional();
export const flag = z.boolean().default(false);

const COUNT = 'it must be a whole number, 1 or more.';
export const count = z.coerce.number(COUNT).int(COUNT).positive(COUNT);

export const inLine = { line: optionalText };
export const ofRun = { ...inLine, run: optionalText };
