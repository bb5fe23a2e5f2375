import * as z from 'zod';
import type { Common, Spelling } from '../settings.ts';

export const DEFAULT_URL = 'http://127.0.0.1:8000/v1';
export const lensName = z.enum(['hawk', 'inspector', 'advocate', 'monkey']);
export type LensName = z.infer<typeof lensName>;

const MOST = 2 ** 31 - 1;

const numeral = (form: RegExp, least: number, most: number, error: string) =>
  z
    .custom<string>((text) => form.test(String(text)) && Number(text) >= least && Number(text) <= most, error)
    .transform(Number);
export const whole = (least: number) => numeral(/^\d+$/, least, MOST, `must be a whole number, ${least} or more.`);
const atLeast = (count: Spelling['count'], least: number) =>
  count.pipe(
    z.number().min(least, `must be ${least} tokens or more.`).max(MOST, 'is more tokens than any model takes.'),
  );
const upTo = (most: number) => numeral(/^(\d*\.)?\d+$/, 0, most, `must be a number from 0 to ${most}.`);

const LEAST = { context: 1024, max_tokens: 64 };

/** The keys that line.yaml and the Skeptic's environment share. */
export const tuning = z
  .object({
    context: whole(LEAST.context),
    steps: whole(1),
    max_tokens: whole(LEAST.max_tokens),
    effort: z.enum(['none', 'minimal', 'low', 'medium', 'high', 'xhigh']),
    temperature: upTo(2),
    top_p: upTo(1),
    seed: whole(0),
    tools: z.enum(['native', 'json']),
  })
  .partial();
export type Tuning = z.infer<typeof tuning>;

export interface ModelServerAgent extends Common, Tuning {
  use: 'openai-compatible';
  url: string;
  key_env?: string;
  serve?: string;
  lenses?: LensName[];
  /** How long one command of the shell tool may take, in milliseconds. */
  shell_timeout?: number;
}

export const modelServerKeys = ({ variable, text, oneOrMore, count, duration }: Spelling) => ({
  url: z.url({ protocol: /^https?$/, error: 'must be an http or https address.' }).default(DEFAULT_URL),
  key_env: variable.optional(),
  serve: text.optional(),
  lenses: oneOrMore(lensName)
    .refine((all) => all.length > 0, 'needs at least one lens: nothing passes by default.')
    .optional(),
  shell_timeout: duration.optional(),
  ...tuning.shape,
  context: atLeast(count, LEAST.context).optional(),
  max_tokens: atLeast(count, LEAST.max_tokens).optional(),
});
