import { Agent, fetch as undiciFetch } from 'undici';
import * as z from 'zod';
import type { Endpoint } from './endpoint.ts';
import { connectionFailure, httpFailure, streamFailure, unusableResponse } from './failure.ts';
import { parseJson } from './json.ts';

const CONNECT_TIMEOUT_MS = 10_000;

const completion = z.looseObject({
  choices: z.tuple(
    [
      z.object({
        message: z.looseObject({ tool_calls: z.array(z.looseObject({})).nullish() }),
        finish_reason: z.string().nullish(),
      }),
    ],
    z.unknown(),
  ),
});

/** A fetch for completions: it waits as long as `idle` allows, and gives an event stream or throws a ModelFailure. */
export function streamingFetch({ idle_ms, api_key }: Endpoint): typeof fetch {
  // A local model may read a prompt for longer than Node's own limits of 300 s.
  const limits = { headersTimeout: idle_ms, bodyTimeout: idle_ms, connect: { timeout: CONNECT_TIMEOUT_MS } };
  const dispatcher = new Agent(limits);
  const fail = (error: unknown) => Promise.reject(connectionFailure(error));
  return (async (url: string, init: object) => {
    // undici's own fetch, because the one built into Node may not accept this version's Agent.
    const response = await undiciFetch(url, { ...init, dispatcher }).catch(fail);
    const { ok, status, headers } = response;
    const ended = new Response((response.body as ReadableStream<Uint8Array> | null)?.pipeThrough(untilDone()));
    if (ok && headers.get('content-type')?.includes('event-stream')) return ended;
    const body = await ended.text().catch(fail);
    // Before the body is shortened, which could leave half a key.
    if (!ok) throw httpFailure(status, api_key ? body.replaceAll(api_key, '[key]') : body, headers.get('retry-after'));
    return new Response(/^\s*data:/.test(body) ? body : asEvent(body));
  }) as unknown as typeof fetch;
}

/** Some servers leave the connection open after their last event. */
function untilDone(): TransformStream<Uint8Array, Uint8Array> {
  let tail = '\n';
  return new TransformStream({
    transform(chunk, stream) {
      stream.enqueue(chunk);
      const text = tail + Buffer.from(chunk).toString('latin1');
      if (/[\r\n]data: ?\[DONE\]/.test(text)) stream.terminate();
      tail = text.slice(-'\ndata: [DONE]'.length);
    },
  });
}

/** Some servers answer a request for a stream with the whole completion. */
function asEvent(body: string): string {
  const value = parseJson(body);
  const { data } = completion.safeParse(value);
  if (!data) {
    const error = (value as { error?: unknown } | undefined)?.error;
    throw error ? streamFailure(error) : unusableResponse(body);
  }
  const [{ message, finish_reason }] = data.choices;
  const tool_calls = message.tool_calls?.map((call, index) => ({ id: `call-${index}`, ...call, index }));
  const choices = [{ delta: { ...message, tool_calls }, finish_reason: finish_reason ?? 'stop' }];
  return `data: ${JSON.stringify({ ...data, choices })}\n\n`;
}
