import type { Failure } from './classify.ts';

// An agent that works on rate limits or logins uses all their words. So a notice must open its line, as these do.
const OPENINGS = [
  String.raw`(api |stream |http )?(error|fatal)( code)?\s*[:(]`,
  String.raw`error when talking to|exceeded retry limit|unexpected status \d|we['’]re currently experiencing|stream disconnected|failed to authenticate|\w*(quota|ratelimit|api|authentication)error:`,
  String.raw`type":\s*"(error|turn\.failed)"|error":|.*"is_error":\s*true|.*"status":\s*"error"`,
  String.raw`(HTTP(/[\d.]+)? )?(401 unauthorized|429 too many|5\d\d (internal|bad|service|gateway|overloaded))`,
  `(sorry, )?you(['’]ve|['’]re| have| are)? (hit|reached|exceeded|exhausted|out of|been rate|not logged)`,
  String.raw`((claude|ai|the|your|api|usage|rate|session|weekly|daily|monthly|opus|\d+-hour)[ -]){1,4}limit (has been )?(reached|exceeded|hit)($|[.:|,;!]| [·∙(-]| for )`,
  `(quota (exceeded|exhausted)|rate.limited|too many requests|resource.exhausted|service unavailable|overloaded)($|[.:,;!]| for )`,
  `(not logged in|not authenticated|invalid api key|authentication (required|failed))($|[.:,;!]| [·∙(-])`,
  'credit balance is too low|manual authorization is required|please set an auth method',
];
const NOTICE = new RegExp(String.raw`^\W*(?:[\d:.TZ-]{8,}\W+)?(?:${OPENINGS.join('|')})`, 'i');
/** Tests, compilers, diffs and summaries. */
const OWN_WORK =
  /\b(expected|assert\w*|should)\b|^\W*(✓|✔|ok \d)|^\s*([-+*#]|\/\/) |cannot find module|\d (files?|tests?|lines?)\b|(^|\s)tests?\s|\bnow (get|return|receive)s?\b/i;
/** A bare failure to reach a database or a server under test. A model is behind HTTPS or Ollama's port. */
const OWN_SERVICE = /^\W*error: (connect E[A-Z]+ \S+:(?!443\b|11434\b)\d+|getaddrinfo E\w+ [\w-]+$)/i;

/** What a notice may trail: its advice, its reset or a stack. */
const TRAILER =
  /^\W*$|^\s+(at |\w+: )|^\W*(please|try again|retry|(\d+ )?(minutes?|hours?)\W*$|resets?|upgrade|login|visit|see |to (increase|continue)|https?:|your .* resets?)/i;

/** The account of its usage that a CLI prints however it ends. */
const FOOTER =
  /^\W*(total (usage|duration|cost|code changes|session time)|(usage|breakdown) by|api time|tokens used|(changes|requests|tokens|duration|usage|ai credits|resume)(:| {2})|[\d,]+$)|^\s+\S+\s+[\d.]+[km]? in(put)?,/i;

const trails = (line: string) => TRAILER.test(line) || FOOTER.test(line);
const isNotice = (line: string) => NOTICE.test(line) && !OWN_WORK.test(line) && !OWN_SERVICE.test(line);

/** The notice of a failed request with which a program's output ends, if it ends in one. */
export function closingNotice(output: string): Failure | undefined {
  const lines = output.split('\n');
  const at = lines.findLastIndex((line) => NOTICE.test(line) || !trails(line));
  if (!isNotice(lines[at] ?? '')) return undefined;
  const said = lines.slice(at).filter((line, index) => index === 0 || !FOOTER.test(line));
  return { text: said.join('\n').trim() };
}

export const isOnlyNotice = (text: string): boolean => text.split('\n').every((line) => isNotice(line) || trails(line));
