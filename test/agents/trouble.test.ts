import { expect, test } from 'vitest';
import { troubleFrom } from '../../harness/agents/trouble/classify.ts';
import { closingNotice } from '../../harness/agents/trouble/closing-notice.ts';
import { resetTimeIn } from '../../harness/agents/trouble/reset-time.ts';

const COPILOT = `Sorry, you have exceeded your Copilot token usage. Please review our Terms of Service.

Total usage est:       0 Premium requests
Total duration (API):  0.4s
Usage by model:
    gpt-5    1.2k input, 0 output`;

function kindOf(output) {
  const notice = closingNotice(`Reading the task.\n${output}`);
  return notice && troubleFrom(notice, '')?.kind;
}

test.each([
  [
    "You've hit your session limit · resets 5:40pm (Europe/Berlin)\n/login to switch to an API usage-billed account.",
    'limit',
  ],
  ['Claude usage limit reached. Your limit will reset at 1pm (Etc/GMT+5).', 'limit'],
  ['5-hour limit reached ∙ resets 3pm', 'limit'],
  ["■ You've hit your usage limit. Upgrade or try again in 5 days 22 hours 11\nminutes.", 'limit'],
  ['[2027-01-03T10:00:00] ERROR: exceeded retry limit, last status: 429 Too Many Requests', 'limit'],
  ['✕ [API Error: You have exhausted your capacity on this model. Your quota will reset after 2h3m.]', 'limit'],
  ['Rate limit exceeded. Try again in 30 seconds.', 'limit'],
  ['Error: 429 Too Many Requests\nRetry-After: 20', 'limit'],
  ['{"type":"error","error":{"type":"rate_limit_error"}}', 'limit'],
  ['API Error: 529 {"type":"overloaded_error"}', 'outage'],
  ['503 Service Unavailable', 'outage'],
  ['Error: fetch failed\n    at main (cli.js:1:1)', 'outage'],
  ['Not logged in · Please run /login', 'setup'],
  ['Error: No authentication information found.', 'setup'],
  ['Credit balance is too low', 'setup'],
  [COPILOT, 'limit'],
  ['RateLimitError: slow down', 'limit'],
  ['Error: {"code":"insufficient_quota"}', 'limit'],
  ['Error: connect ECONNREFUSED 203.0.113.7:443', 'outage'],
  ['API Error: connect ECONNREFUSED 127.0.0.1:8080', 'outage'],
  ['Error: GEMINI_API_KEY is not set', 'setup'],
  ['Error: RateLimiter is not exported from src/m.js', undefined],
  ['Error: RateLimitError is not defined', undefined],
  ['Error: checkQuota threw in src/rate-limit.js', undefined],
  ['Error: the rate limiter has no quotation', undefined],
  ['Error: connect ECONNREFUSED 127.0.0.1:5432', undefined],
  ['Error: Test timed out in 5000ms.', undefined],
  ['I added the rate limit: a client past it gets 429 Too Many Requests.', undefined],
  ['Rate limit exceeded errors are now retried.', undefined],
  ['Error: expected 429, but got 200', undefined],
  ['not ok 3 - quota exceeded', undefined],
  ['+  throw new Error("Rate limit exceeded");', undefined],
  ["Error: Cannot find module './rate-limit.js'", undefined],
  ['Error: 429 Too Many Requests\nThat was the bug. I could not fix it.', undefined],
  ['error: 500 files would be overwritten', undefined],
  ['- Rate limit exceeded: returns a 429', undefined],
])('%j is %s', (output, kind) => {
  expect(kindOf(output)).toBe(kind);
});

test.each([
  ['usage limit reached|1799000000', '2027-01-03T18:13:20Z'],
  ['{"resets_at":1799000000,"resets_in_seconds":5}', '2027-01-03T18:13:20Z'],
  ['try again in 2 days 17 hours 14\nminutes.', '2027-01-06T05:14:00Z'],
  ['Your quota will reset after 1h2m3s.', '2027-01-03T13:02:03Z'],
  ['Please retry in 34.5s.', '2027-01-03T12:00:34.5Z'],
  ['"retryDelay": "20s"', '2027-01-03T12:00:20Z'],
  ['Retry-After: 120', '2027-01-03T12:02:00Z'],
  ['Retry-After: Sun, 03 Jan 2027 13:00:00 GMT', '2027-01-03T13:00:00Z'],
  ['resets at 2027-01-04T01:00:00Z.', '2027-01-04T01:00:00Z'],
  ['resets 3pm (Europe/Berlin)', '2027-01-03T14:00:00Z'],
  ['resets 12:50am (America/Los_Angeles)', '2027-01-04T08:50:00Z'],
  ['resets 11:55am (UTC)', '2027-01-03T11:55:00Z'],
  ['resets Tue 9am (Asia/Kolkata)', '2027-01-05T03:30:00Z'],
  ['resets Apr 2 at 10am (Europe/London)', '2027-04-02T09:00:00Z'],
  ['try again at Jan 5th, 2027 8:19 PM.', '2027-01-05T20:19:00'],
  ['try again later', undefined],
])('%j resets at %s', (notice, time) => {
  expect(resetTimeIn(notice, Date.parse('2027-01-03T12:00:00Z'))).toBe(time && Date.parse(time));
});
