import type { Trouble } from '../call.ts';
import { plainWords } from './plain-words.ts';
import { resetTimeIn } from './reset-time.ts';

/** A failed request to a model, as an agent reports it. */
export interface Failure {
  text: string;
  status?: number;
  /** When the agent says that it can be tried again, in epoch milliseconds. */
  resetAt?: number;
}

export type Cause = 'login' | 'credit' | 'request' | 'limit' | 'outage' | 'overflow';

const STATUS = /(?:\b(?:status(?:_?code)?|code|HTTP(?:\/[\d.]+)?|error)\b\W{0,4}|^\W*|\()([45]\d\d)\b(?![.,]\d)/i;

// These come with statuses that would say something else.
const OVERRIDING: [Cause, RegExp][] = [
  ['overflow', /prompt is too long|context.(length|window)|maximum number of tokens/i],
  ['credit', /credit balance|insufficient (credits?|balance|funds)/i],
  ['login', /api key not valid|API_KEY_INVALID/i],
];

const anyOf = (phrases: RegExp) => new RegExp(String.raw`\b(?:${phrases.source})\b`, 'i');

const WORDING: [Cause, RegExp][] = [
  [
    'limit',
    anyOf(
      /(rate|usage|session|weekly|daily|monthly|hour(ly)?|spend\w*)[ -]?limit(s|ed)?|(hit|reached|exceeded) your .{0,30}(limits?|usage|allowance)|quotas?|too many requests|resource.{1,10}exhausted|exhausted your|out of (extra )?usage|limit (reached|exceeded)/,
    ),
  ],
  [
    'login',
    anyOf(
      /not (logged|signed) in|(run|use) \W?\/login|(log|sign) ?in again|unauthori[sz]ed|(un)?authenticat(e|ed|ion|ing)|authorization|(invalid|incorrect|missing|no) (x-)?api.?key|api.?key is (missing|invalid)|token.{0,30}(expired|revoked|refreshed)|invalid_grant|auth method|\w+_API_KEY/,
    ),
  ],
  [
    'outage',
    anyOf(
      /overloaded|high demand|at capacity|unavailable|server error|bad gateway|gateway time.?out|timed out|ECONN[A-Z]+|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|ENETUNREACH|fetch failed|connection (error|failed|refused|reset)|(unable to|cannot|could not) connect|stream disconnected|error sending request/,
    ),
  ],
  ['request', anyOf(/models?\b.{0,60}(not found|not supported|does not exist)/)],
];

/** A fault in some program's files or code, whatever they are called. */
const FAULT_IN_CODE =
  /\bENOENT\b|no such file|\bis not (exported|defined|a function|a constructor)\b|cannot find (module|name)|no exported member/i;

export function causeOf({ text, status = Number(STATUS.exec(text)?.[1]) }: Failure): Cause | undefined {
  const plain = FAULT_IN_CODE.test(text) ? '' : plainWords(text);
  const worded = (table: [Cause, RegExp][]) => table.find(([, words]) => words.test(plain))?.[0];
  const overriding = worded(OVERRIDING);
  if (overriding) return overriding;
  if (status === 401) return 'login';
  if (status === 402) return 'credit';
  if (status === 429) return 'limit';
  if (status >= 500 || status === 408) return 'outage';
  if (status === 403) return worded(WORDING) === 'limit' ? 'limit' : 'login';
  return worded(WORDING) ?? (status >= 400 ? 'request' : undefined);
}

/** Undefined for a failure that the work itself may have caused, which costs an attempt. */
export function troubleFrom(failure: Failure, loginAdvice: string): Trouble | undefined {
  const { text, status } = failure;
  const message = `${status && !text.includes(String(status)) ? `HTTP ${status}: ` : ''}${text.slice(0, 600)}`;
  const setup = (advice: string): Trouble => ({ kind: 'setup', message: `${message}\n${advice}` });
  switch (causeOf(failure)) {
    case 'limit':
      return { kind: 'limit', message, resetAt: failure.resetAt ?? resetTimeIn(text) };
    case 'outage':
      return { kind: 'outage', message };
    case 'login':
      return setup(loginAdvice);
    case 'credit':
      return setup('Add credit to that account, or choose another agent.');
    case 'request':
      return setup(
        'Check the agent\'s "model", "effort" and "url", and that it is logged in to that model\'s provider.',
      );
    default:
      return undefined;
  }
}
