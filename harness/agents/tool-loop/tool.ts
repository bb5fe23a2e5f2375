import * as z from 'zod';
import { sizeOf } from '../model-server/context-window.ts';

export interface Signature {
  name: string;
  description: string;
  input: z.ZodType;
}

export interface Tool extends Signature {
  /** `room` is the most bytes that the result should take. The model is shown any error, and carries on. */
  run(input: unknown, room: number): Promise<string>;
}

export type Reading<T> = { answer: T } | { problem: string };

/** The tool that ends the loop. Its `input` is only advertised: these functions judge what comes. */
export interface Ending<T> extends Signature {
  /** Said when the steps have run out. A weak model answers whatever it was told last. */
  reminder: string;
  fromInput(input: unknown): Reading<T>;
  /** For a model that gives the artifact itself as its reply. */
  fromText(text: string): Reading<T>;
}

export interface Call {
  name: string;
  input: unknown;
}

export function tool<Input>(
  definition: Omit<Tool, 'run'> & { input: z.ZodType<Input>; run(input: Input, room: number): Promise<string> },
): Tool {
  return {
    ...definition,
    async run(input, room) {
      const parsed = definition.input.safeParse(input);
      if (!parsed.success) throw new Error(`Invalid input.\n${z.prettifyError(parsed.error)}`);
      return definition.run(parsed.data, room);
    },
  };
}

/** Keeps the start and the end, where a failure usually shows. */
export function clip(text: string, bytes: number): string {
  if (sizeOf(text) <= bytes) return text;
  const whole = Buffer.from(text);
  const half = Math.max(1, Math.floor(bytes / 2) - 20);
  return `${whole.subarray(0, half)}\n[${whole.length - 2 * half} bytes left out]\n${whole.subarray(-half)}`;
}
