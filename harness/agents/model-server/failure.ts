import { messageOf } from '../../system/errors.ts';
import type { Trouble } from '../call.ts';
import type { Endpoint } from './endpoint.ts';

const MAX_QUOTED_CHARS = 300;

export const ENLARGE_CONTEXT =
  "Raise the server's context size (llama-server --ctx-size, OLLAMA_CONTEXT_LENGTH) and any `context`, or split the task.";
const CHECK_URL = 'Check that `url` is an OpenAI-compatible API; most end in /v1.';
const SEE_LOG = "See the model server's log.";
const OVERFLOW =
  /context.(size|length|window)|maximum context|(prompt|input) is too long|too many (input )?tokens|max_model_len/i;
const GARBLED = /failed to parse (input|tool call)|error parsing tool call/i;

export type ModelTrouble = Exclude<Trouble, { kind: 'budget' }>;

interface Details {
  kind?: ModelTrouble['kind'];
  resetAt?: number;
  /** Whether the same request may succeed in a moment. */
  transient?: boolean;
  /** What the server said against the request, which may name a part that can be done without. */
  objection?: string;
  /** The server is well, but could not parse what its model wrote. */
  isGarbled?: boolean;
}

/** Why the model gave no answer, and what the operator can do about it. */
export class ModelFailure extends Error {
  readonly fix: string;
  readonly details: Details;

  constructor(cause: string, fix: string, details: Details = {}) {
    super(cause);
    this.fix = fix;
    this.details = details;
  }
}

/** The prompt was refused for its size, or cut in silence. */
export class Overflow extends ModelFailure {
  /** The context's real size, if the server gave it away. */
  readonly tokens?: number;

  constructor(cause: string, tokens?: number) {
    super(cause, ENLARGE_CONTEXT, { kind: 'unfit' });
    this.tokens = tokens;
  }
}

/** The run has reached a cap, so no request was made. */
export class OverBudget extends Error {}

export function connectionFailure(error: unknown): ModelFailure {
  let root = error as Error & { code?: string };
  while (root.cause instanceof Error) root = root.cause;
  if (/^UND_ERR_(HEADERS|BODY)_TIMEOUT$/.test(root.code ?? '')) {
    return new ModelFailure('it went silent for longer than `idle`', `${SEE_LOG} If it is only slow, raise \`idle\`.`, {
      kind: 'outage',
    });
  }
  return new ModelFailure(
    `it could not be reached (${root.code ?? root.message})`,
    'Start the model server, give the agent a `serve` command, or correct `url`.',
    { kind: 'outage', transient: true },
  );
}

export const unusableResponse = (detail: string) =>
  new ModelFailure(`its response could not be used (${quote(detail)})`, `${CHECK_URL} ${SEE_LOG}`);

export function httpFailure(status: number, body: string, retryAfter?: string | null): ModelFailure {
  return failureFor(`it answered HTTP ${status} (${quote(body) || 'no body'})`, status, body, retryAfter);
}

/** An error that came inside a response which had begun well. */
export function streamFailure(error: unknown): ModelFailure {
  const body = error instanceof Error ? error.message : JSON.stringify(error);
  const status = Number((error as { code?: unknown } | undefined)?.code);
  return failureFor(`its answer broke off (${quote(body)})`, status >= 400 ? status : 500, body);
}

function failureFor(cause: string, status: number, body: string, retryAfter?: string | null): ModelFailure {
  // First, because this message quotes the model, which may have said anything.
  if (status >= 500 && GARBLED.test(body)) return new ModelFailure(cause, SEE_LOG, { isGarbled: true });
  if (/Context size has been exceeded/.test(body)) {
    const fix = 'Requests at the same time filled the context that they share. Start llama-server with --parallel 1.';
    return new ModelFailure(cause, fix, { kind: 'outage', transient: true });
  }
  if (status === 429 || status === 402 || /insufficient_quota/.test(body)) {
    const details = { kind: 'limit', resetAt: resetTime(retryAfter) } as const;
    return new ModelFailure(cause, 'Wait for the limit to reset, or raise the quota.', details);
  }
  if (status === 401 || status === 403) {
    return new ModelFailure(cause, 'Give a key that the server accepts, through `key_env`.');
  }
  if (status === 413 || OVERFLOW.test(body)) {
    const size = /(?:"n_ctx":|context (?:size|length)(?: is| of)?(?: only)?) ?\(?(\d{3,})/i.exec(body)?.[1];
    return new Overflow(cause, size ? Number(size) : undefined);
  }
  if (status >= 500 || status === 408) {
    const fix = status === 503 ? 'The server is busy or still loading: wait, then try again.' : SEE_LOG;
    return new ModelFailure(cause, fix, { kind: 'outage', transient: true, objection: body });
  }
  const setting = /effort|temperature|top_p|seed|max_tokens/.exec(body.replace('support thinking', 'effort'))?.[0];
  const otherwise = status === 404 ? `${CHECK_URL} Check that it serves \`model\`.` : SEE_LOG;
  return new ModelFailure(cause, setting ? `Change or remove the agent's \`${setting}\`.` : otherwise, {
    objection: body,
  });
}

function resetTime(retryAfter?: string | null): number | undefined {
  if (!retryAfter) return undefined;
  const seconds = Number(retryAfter);
  return Number.isNaN(seconds) ? Date.parse(retryAfter) || undefined : Date.now() + seconds * 1000;
}

/** The one message that a caller gets: the URL, the cause and the fix. */
export function troubleOf(error: unknown, { url, api_key }: Endpoint): ModelTrouble {
  if (!(error instanceof ModelFailure)) return { kind: 'setup', message: messageOf(error) };
  // Some servers echo a key that they refuse, and this message is kept in the ledger.
  const cause = api_key ? error.message.replaceAll(api_key, '[key]') : error.message;
  const { kind = 'setup', resetAt } = error.details;
  return { kind, message: `The model at ${url} failed: ${cause}. ${error.fix}`, ...(resetAt && { resetAt }) };
}

export const quote = (text: string): string => text.replace(/\s+/g, ' ').trim().slice(0, MAX_QUOTED_CHARS);
