import * as z from 'zod';
import { readTail } from '../system/files.ts';

const resultSchema = z.object({
  type: z.literal('result'),
  subtype: z.string().optional(),
  // An API error still has the subtype "success".
  is_error: z.boolean(),
  api_error_status: z.number().nullish(),
  result: z.string().optional(),
  total_cost_usd: z.number().optional(),
  usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).optional(),
  permission_denials: z.array(z.object({ tool_name: z.string() })).optional(),
});

const retrySchema = z.object({
  subtype: z.literal('api_retry'),
  attempt: z.number(),
  error_status: z.number().nullish(),
});

function parseLine<T>(schema: z.ZodType<T>, line = ''): T | undefined {
  try {
    return schema.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

const eventsAtEnd = (log: string, bytes: number) =>
  readTail(log, bytes)
    .split('\n')
    .filter((line) => line.startsWith('{'));

export const lastResult = (log: string) =>
  parseLine(
    resultSchema,
    eventsAtEnd(log, 1_000_000).findLast((line) => line.includes('"type":"result"')),
  );

/** The retry that the CLI is in the middle of, if any. */
export const lastRetry = (log: string) => parseLine(retrySchema, eventsAtEnd(log, 4000).at(-1));

export const isRefusedLogin = (status?: number | null) => status === 401 || status === 403;

export function adviceFor(status: number | null | undefined, billed: boolean): string {
  if (status === 429) return 'That is a rate limit or a quota. Resume once it has reset.';
  if (status && status >= 500) return 'The service is failing. Resume later.';
  if (status && !isRefusedLogin(status)) return 'Check the agent\'s "model" and "effort".';
  if (billed) return 'Check the API key that the agent is given.';
  return 'Start `claude` yourself and log in; or, to bill a key, give the agent `env: [ANTHROPIC_API_KEY]`.';
}
