import { hasLetterAndDigit, isExample, isMixed, looksDrawn } from './placeholders.ts';
import type { Secret } from './secret.ts';

const LOGIN = /:\/\/[\w.%+~-]{0,100}:([\w.%+~!$&*=^-]{8,300})@([\w.-]{1,253}|\[)/g;
/** This machine, a container beside it, or a name that is kept for examples. */
const STAND_IN = /^(127\.|0\.0\.0\.0$|[^.]*$)|(^|\.)(example(\.\w+)?|test|invalid|local|localhost)$/i;
const RESPELT_WORD = /^(my|super|top)?(p[a4@]ssw[o0]rd|s[e3]cr[e3]t)[\d!]{0,4}$/i;

/** Each password in a URL, whatever it looks like. */
export function* loginsIn(text: string) {
  for (const { index: at, 0: whole, 1: password = '', 2: host = '' } of text.matchAll(LOGIN)) {
    yield { at, password, host, end: at + whole.length - host.length - 1 };
  }
}

function looksReal(password: string, host: string): boolean {
  const plain = password.replace(/%[\da-f]{2}/gi, (code) => String.fromCharCode(Number.parseInt(code.slice(1), 16)));
  if (isExample(plain) || RESPELT_WORD.test(plain) || /^\$\w+$/.test(plain)) return false;
  if (!STAND_IN.test(host)) return hasLetterAndDigit(plain) || looksDrawn(plain);
  return plain.length >= 12 && isMixed(plain) && hasLetterAndDigit(plain);
}

export function* urlPasswordsIn(text: string): Generator<Secret> {
  for (const { at, password, host, end } of loginsIn(text)) {
    if (looksReal(password, host))
      yield { kind: 'password in a URL', value: password, at, spans: [[end - password.length, end]] };
  }
}
