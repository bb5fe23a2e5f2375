import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { LanguageModel } from 'ai';
import { Agent, fetch as undiciFetch } from 'undici';
import * as z from 'zod';
import type { Endpoint } from './endpoint.ts';
import { httpFailure, ModelFailure, unreachable } from './failure.ts';

// A local model may think for longer than Node's 300 s limits. Connecting is quick or never happens.
const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0, connect: { timeout: 1500 } });

// undici's own fetch, because the one built into Node may not accept this version's Agent.
const patientFetch = ((url: string, init: object) =>
  undiciFetch(url, { ...init, dispatcher }).catch((error) => {
    throw unreachable(error);
  })) as unknown as typeof fetch;

const modelList = z.object({ data: z.array(z.object({ id: z.string() })) });

export async function connectModel(endpoint: Endpoint, signal: AbortSignal): Promise<LanguageModel> {
  const { url, apiKey, model } = endpoint;
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new ModelFailure('that is not an http(s) URL', 'Correct DF_SKEPTIC_URL (`url` in line.yaml).');
  }
  const provider = createOpenAICompatible({ name: 'skeptic', baseURL: url, apiKey, fetch: patientFetch });
  return provider(model ?? (await firstModel(endpoint, signal)));
}

async function firstModel({ url, apiKey }: Endpoint, signal: AbortSignal): Promise<string> {
  const headers: Record<string, string> = apiKey ? { authorization: `Bearer ${apiKey}` } : {};
  const response = await patientFetch(`${url}/models`, { headers, signal });
  if (!response.ok) throw httpFailure(response.status, await response.text());
  const first = modelList.safeParse(await response.json().catch(() => undefined)).data?.data[0];
  if (!first) {
    throw new ModelFailure(
      '/models lists no model',
      'Load one, or name one in DF_SKEPTIC_MODEL (`model` in line.yaml).',
    );
  }
  return first.id;
}
