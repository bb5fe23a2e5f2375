import { APICallError } from 'ai';
import type { Endpoint } from './endpoint.ts';

const MAX_QUOTED_CHARS = 300;

export const ENLARGE_CONTEXT =
  "Raise the server's context size (llama-server --ctx-size, OLLAMA_CONTEXT_LENGTH), or split the task.";
const CHECK_URL = 'Check that DF_SKEPTIC_URL (`url` in line.yaml) is an OpenAI-compatible API; most end in /v1.';

/** Why the model gave no review, and what the operator can do about it. */
export class ModelFailure extends Error {
  readonly fix: string;

  constructor(cause: string, fix: string) {
    super(cause);
    this.fix = fix;
  }
}

export function unreachable(error: Error & { cause?: { code?: string; message?: string } }): ModelFailure {
  return new ModelFailure(
    `it could not be reached (${error.cause?.code ?? error.cause?.message ?? error.message})`,
    'Start the model server, or correct DF_SKEPTIC_URL (`url` in line.yaml).',
  );
}

export function httpFailure(status: number, body: string): ModelFailure {
  return new ModelFailure(`it answered HTTP ${status} (${quote(body) || 'no body'})`, fixForStatus(status, body));
}

function fixForStatus(status: number, body: string): string {
  if (status === 401 || status === 403) return 'Set DF_SKEPTIC_API_KEY to a key that the server accepts.';
  if (status === 404) return `${CHECK_URL} Check that it serves DF_SKEPTIC_MODEL (\`model\`).`;
  if (status === 429 || status === 503) return 'The server is busy or still loading: wait, then try again.';
  if (status === 413 || /context.(size|length|window)/i.test(body)) return ENLARGE_CONTEXT;
  if (/\btool/i.test(body)) return 'Use a model that can call tools, and turn that on (llama-server --jinja).';
  return "See the model server's log, then try again.";
}

/** The one message that a caller gets: the URL, the cause and the fix. */
export function describeFailure(error: unknown, { url, apiKey }: Endpoint): string {
  const { message, fix } = asModelFailure(error);
  // Some servers echo a key that they refuse, and this message is kept in the ledger.
  const cause = apiKey ? message.replaceAll(apiKey, '[key]') : message;
  return `The Skeptic got no review from the model at ${url}: ${cause}. ${fix}`;
}

function asModelFailure(error: unknown): ModelFailure {
  if (error instanceof ModelFailure) return error;
  if (APICallError.isInstance(error) && error.statusCode && error.statusCode >= 300) {
    return httpFailure(error.statusCode, error.responseBody ?? '');
  }
  const detail = error instanceof Error ? error.message : String(error);
  return new ModelFailure(`its response could not be used (${quote(detail)})`, `${CHECK_URL} See the server's log.`);
}

export function quote(text: string): string {
  return text.replace(/\s+/g, ' ').trim().slice(0, MAX_QUOTED_CHARS);
}
