import { hasLetterAndDigit, isPlaceholder, looksDrawn } from './placeholders.ts';
import { loginsIn } from './url-passwords.ts';

const CREDENTIAL =
  /^(\w*(token|secret|password|passwd|apikey)s?|key|pass|pwd|passphrase|credentials?|auth|authorization|pat|dsn)$/;
/** The last word of a name that tells of a credential without holding it. */
const ABOUT_ONE =
  /^(url|uri|endpoint|host|domain|file|path|dir|sock|name|user|username|id|arn|prefix|header|type|model|version)$/;
const NO_SECRET = /^(public|publishable|pub|cache|gpg|idempotency|partition|site)$/;
const PATH = /^(~|\.{0,2})\/|^[A-Z]:\\|^[\w./-]+\.(pem|key|json|p12|pfx|crt|jks|txt|ya?ml)$/;
const PLAIN_URL = /^\w+:\/\/[^?]*$/;

/** Whether finding `value` elsewhere would be a leak, and not chance. */
export const isWorthKeeping = (value: string): boolean =>
  value.length >= (hasLetterAndDigit(value) ? 8 : 12) && !/^[\d\W]*$/.test(value) && !isPlaceholder(value);

const isPlace = (value: string) =>
  PLAIN_URL.test(value) ||
  (PATH.test(value) && !(/^[A-Za-z0-9+/=]{32,}$/.test(value) && /[A-Z].*[A-Z].*[A-Z]/.test(value)));

/** The secrets that a variable or a setting holds, going by its name. */
export function credentialsOf(name: string, value: string): string[] {
  const passwords = [...loginsIn(value)].map(({ password }) => password);
  if (passwords.length > 0) return passwords;
  const words = name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g)?.map((word) => word.toLowerCase()) ?? [];
  const last = words.at(-1) ?? '';
  if (!words.some((word) => CREDENTIAL.test(word)) || ABOUT_ONE.test(last)) return [];
  if (words.some((word) => NO_SECRET.test(word)) && !words.some((word) => /secret|private|pass|token/.test(word)))
    return [];
  if (isPlace(value)) return [];
  // Many a key is only the name of a cookie, a column or a setting.
  const isSure =
    last === 'key' ? /api|secret|access|private|sign|crypt|master|auth|licen/i.test(name) : CREDENTIAL.test(last);
  return isSure || looksDrawn(value) ? [value.replace(/^(Bearer|Basic) /, '')] : [];
}

const SETTING =
  /(?<![\w.-])([\w.-]{1,100})["']?[ \t]*[=:][ \t]*(?:"((?:[^"\\]|\\.){0,16000})"|'([^']{0,16000})'|([^\s{["'][^\r\n]{0,16000}))/g;

/** The names and values in a dotenv, ini, properties, JSON or YAML text. */
export function* settingsIn(text: string): Generator<[name: string, value: string]> {
  for (const [, name = '', double, single, bare = ''] of text.matchAll(SETTING)) {
    const unescaped = double?.replace(/\\([n"\\/])/g, (_, code) => (code === 'n' ? '\n' : code));
    yield [name, unescaped ?? single ?? bare.replace(/\s#.*/, '').trim()];
  }
}
