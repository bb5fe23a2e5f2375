// A login file can also name a server, a proxy or a command to run. An agent may change only its tokens and their dates.
import { isUtf8 } from 'node:buffer';
import { isDeepStrictEqual } from 'node:util';
import { DATED, documentIn, leavesOf } from './login-versions.ts';

const TOKEN_NAME = /(token|secret|access|refresh|jwt)$/i;
const TOKEN_FILE = /token|credential|auth|login/i;
// No space, quote or bracket, and none of the starts by which a CLI reads a value as a command or a variable.
const TOKEN = /^(?![!$]|.*:\/\/)[\w.~+/=|:;,*@%!$-]+$/;
// A file of NAME=value lines may be run by a shell.
const SHELL_SYNTAX = /[;|$]/;
const RANDOM = /^(?![~/.]).*(?=[a-z]*\d)[a-z\d]{16}/i;
const DATE = /^\d[\d\sTZ:.+-]*$/;
const SETTING = /^(\s*(?:export\s+)?["']?([^\s="']+?)["']?\s*(?:=|:\s)\s*["']?)([^"'\r]*)(["']?,?\s*)$/;

const looksRandom = (value: unknown) =>
  typeof value === 'string' && TOKEN.test(value) && RANDOM.test(value.slice(0, 200));
const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

function mayBecome(name: string, before: unknown, after: unknown): boolean {
  if ((DATED.test(name) || /(_at|[a-z]At)$/.test(name)) && !isObject(after) && DATE.test(String(after))) return true;
  return (TOKEN_NAME.test(name) || looksRandom(before)) && typeof after === 'string' && TOKEN.test(after);
}

function merged(before: unknown, after: unknown, name = ''): unknown {
  if (!isObject(before)) return mayBecome(name, before, after) ? after : before;
  if (!isObject(after)) return before;
  if (Array.isArray(before)) return before.map((item, at) => merged(item, after[at], name));
  const names = Object.keys({ ...before, ...after });
  const own = (key: string) => (Object.hasOwn(before, key) ? before[key] : undefined);
  const entries = names.map((key) => [key, merged(own(key), after[key], key)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** Each line of YAML, TOML, INI or .env that sets a value, known by what stands before the value. */
function mergedLines(before: string, after: string): string {
  const offered = after.split('\n').map((line) => (line.length < 20_000 ? SETTING.exec(line) : null));
  const withValue = (line: string) => {
    const [, start, name = '', value, end] = SETTING.exec(line) ?? [];
    const at = start ? offered.findIndex((setting) => setting?.[1] === start) : -1;
    const next = at < 0 ? undefined : offered.splice(at, 1)[0]?.[3];
    return next !== undefined && mayBecome(name, value, next) && !SHELL_SYNTAX.test(next)
      ? `${start}${next}${end}`
      : line;
  };
  return before.split('\n').map(withValue).join('\n');
}

/** `base` with the tokens and dates of `next`, and nothing else of it. Undefined for a file that is not text. */
export function withTokensOf(base: Buffer, next: Buffer, fileName: string): Buffer | undefined {
  if (!isUtf8(base) || base.includes(0)) return undefined;
  const [before, after, document] = [base.toString(), next.toString(), documentIn(base)];
  if (document) {
    const result = merged(document, documentIn(next));
    if (isDeepStrictEqual(result, document)) return base;
    return Buffer.from(
      JSON.stringify(result, null, /^[ \t]+/m.exec(before)?.[0]) + before.slice(before.trimEnd().length),
    );
  }
  const word = before.trim();
  const isBare = (text: string) => TOKEN.test(text) && !/=[^=]|[;$]/.test(text);
  if (!isBare(word) || !(TOKEN_FILE.test(fileName) || looksRandom(word)))
    return Buffer.from(mergedLines(before, after));
  return isBare(after.trim()) ? Buffer.from(before.replace(word, () => after.trim())) : base;
}

/** The values in a login or settings file that no log may show. */
export function tokensIn(text: string): string[] {
  const document = documentIn(Buffer.from(text));
  const settings = document
    ? leavesOf(document)
    : text
        .split('\n')
        .map((line) => SETTING.exec(line)?.slice(2, 4) ?? [looksRandom(line.trim()) ? 'token' : '', line.trim()]);
  const isSecret = (name: string) => TOKEN_NAME.test(name) || /(key|password|_auth)$/i.test(name);
  return settings.flatMap(([name, value]) =>
    isSecret(String(name)) && typeof value === 'string' && TOKEN.test(value) && !/^[A-Z_]+$/.test(value) ? value : [],
  );
}
