// "/login" is a command, so a path has something before a slash.
const PATH = /(?<![\w.@~-])[\w.@~-]+(?:[/\\][\w.@~-]+)+|\b[\w-]+(?:\.[a-z]{1,4})+\b/g;
const IDENTIFIER = /\b\w*(?:_|[a-z][A-Z])\w*\b/g;
/** The identifiers that services and their clients use as the names of failures. */
const ERROR_CODE =
  /(error|exception|exceeded|reached|exhausted|failed|required|unavailable|overloaded|not_?found|api_key)$|^(rate_limit(ed)?|insufficient_\w+|invalid_grant|too_?many_?requests|API_KEY_INVALID|EAI_AGAIN)$/i;

const spelledOut = (code: string) => code.replace(/_|(?<=[a-z])(?=[A-Z])/g, ' ');

/** A failure's text without the names of files and code, which may be about anything. Its error codes become words. */
export const plainWords = (text: string): string =>
  text
    .replace(/\\+n/g, ' ')
    .replace(PATH, ' ')
    .replace(IDENTIFIER, (name) => (ERROR_CODE.test(name) ? `${name} ${spelledOut(name)}` : ' '));
