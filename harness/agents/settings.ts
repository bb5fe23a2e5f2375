import type * as z from 'zod';

/** The keys that every kind of agent takes in line.yaml. */
export interface Common {
  model?: string;
  family?: string;
  /** Variables passed to this agent alone. */
  env: string[];
  /** Agents to turn to, in order, while this one is out of service or past a limit. */
  fallback?: string[];
  /** Dollars for a million tokens. */
  price?: { input: number; output: number; cached?: number };
  /** How long one call may take, in milliseconds. */
  timeout?: number;
  /** How long it may show no sign of life, in milliseconds. */
  idle?: number;
}

/** How line.yaml spells each kind of value. Every scalar arrives as a string. */
export interface Spelling {
  object(shape: z.ZodRawShape): z.ZodObject;
  oneOrMore<T>(item: z.ZodType<T>): z.ZodType<T[]>;
  text: z.ZodType<string>;
  variable: z.ZodType<string>;
  count: z.ZodType<number>;
  dollars: z.ZodType<number>;
  duration: z.ZodType<number>;
}
