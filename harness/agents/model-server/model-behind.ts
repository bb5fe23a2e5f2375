import * as z from 'zod';
import type { ModelServerAgent } from './settings.ts';

const TIMEOUT_MS = 3000;
const modelList = z.object({ data: z.array(z.object({ id: z.string() })) });

/** The model that would really answer. A server with one model loaded answers to any name. */
export async function modelBehind({ url, model, key_env }: ModelServerAgent): Promise<string | undefined> {
  const headers = key_env ? { authorization: `Bearer ${process.env[key_env]}` } : undefined;
  try {
    const response = await fetch(`${url.replace(/\/+$/, '')}/models`, {
      headers,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const ids = modelList.parse(await response.json()).data.map(({ id }) => id);
    return model && ids.length !== 1 ? model : ids[0];
  } catch {
    return undefined;
  }
}
