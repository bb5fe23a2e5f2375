import * as z from 'zod';
import type { Endpoint } from './endpoint.ts';
import { connectionFailure, httpFailure, unusableResponse } from './failure.ts';
import { parseJson } from './json.ts';

const TIMEOUT_MS = 10_000;

export const tokenCount = z.number().positive().optional().catch(undefined);
const listedModel = z.object({
  id: z.string(),
  owned_by: z.unknown().optional(),
  // vLLM's, OpenRouter's and Groq's names for it.
  max_model_len: tokenCount,
  context_length: tokenCount,
  context_window: tokenCount,
});
export type ListedModel = z.infer<typeof listedModel>;

/** Asks the server about itself. `path` is relative to `url`. */
export async function inquire<T>(
  { url, api_key }: Endpoint,
  path: string,
  schema: z.ZodType<T>,
  init?: RequestInit,
): Promise<T> {
  const headers = api_key ? { authorization: `Bearer ${api_key}` } : undefined;
  const fail = (error: unknown) => Promise.reject(connectionFailure(error));
  const request = { headers, signal: AbortSignal.timeout(TIMEOUT_MS), ...init };
  const response = await fetch(new URL(path, `${url}/`), request).catch(fail);
  const body = await response.text().catch(fail);
  if (!response.ok) throw httpFailure(response.status, body, response.headers.get('retry-after'));
  const { data } = schema.safeParse(parseJson(body));
  if (data === undefined) throw unusableResponse(body);
  return data;
}

export const listModels = async (endpoint: Endpoint): Promise<ListedModel[]> =>
  (await inquire(endpoint, 'models', z.object({ data: z.array(listedModel).nullable() }))).data ?? [];

export const isNamed = (id: string, name: string): boolean => id === name || id === `${name}:latest`;

/** The model that would answer. A server with one model loaded answers to any name. */
export const answeringModel = (listed: ListedModel[], name?: string): ListedModel | undefined =>
  name && listed.length !== 1 ? listed.find(({ id }) => isNamed(id, name)) : listed[0];
