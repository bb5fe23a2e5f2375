import { isExample, looksDrawn } from './placeholders.ts';
import type { Secret } from './secret.ts';

interface Shape {
  kind: string;
  prefix: RegExp;
  /** What follows the prefix. A repeat has a bound or cannot fail, so that no text takes long to search. */
  body: RegExp;
  /** The prefix is a name that announces the secret, and no part of it. */
  named?: boolean;
  isReal?(body: string): boolean;
}

const isEncodedKey = (body: string) => atob(`LS0tLS1CRUdJTiB${body.slice(0, 45)}`).includes('PRIVATE KEY');

const SHAPES: Shape[] = [
  { kind: 'AWS key id', prefix: /AKIA|ASIA/, body: /[A-Z0-9]{16}/, isReal: (body) => !isExample(body) },
  {
    kind: 'AWS secret key',
    prefix:
      /(?:[sS]ecret[_-]?(?:[aA]ccess[_-]?)?[kK]ey|SECRET_(?:ACCESS_)?KEY|aws_secret|AWS_SECRET)[\\"' \t]{0,8}[=:> ][>\\"' \t]{0,8}/,
    body: /[A-Za-z0-9+/]{40}(?![+/=])/,
    named: true,
    isReal: (body) => /[a-z]/.test(body) && /[A-Z]/.test(body) && looksDrawn(body) && !isExample(body),
  },
  { kind: 'GitHub token', prefix: /gh[pousr]_/, body: /[A-Za-z0-9]{36,255}/ },
  { kind: 'GitHub token', prefix: /github_pat_/, body: /\w{60,255}/ },
  { kind: 'GitLab token', prefix: /gl(?:pat|dt|rt|ptt|cbt|oas)-/, body: /[\w-]{20,300}(?:\.\w{2}\.\w{9})?/ },
  { kind: 'Slack token', prefix: /xox[abeprs]-|xapp-/, body: /\d[A-Za-z0-9-]{20,250}/ },
  {
    kind: 'Slack webhook',
    prefix: /hooks\.slack\.com\/services\//,
    body: /T\w{6,14}\/B\w{6,14}\/\w{20,40}/,
    named: true,
  },
  { kind: 'Stripe live key', prefix: /[sr]k_live_/, body: /[A-Za-z0-9]{20,250}/ },
  { kind: 'Google API key', prefix: /AIza/, body: /[\w-]{35}/ },
  { kind: 'Google OAuth secret', prefix: /GOCSPX-|ya29\./, body: /[\w-]{28,2000}/ },
  { kind: 'npm token', prefix: /npm_/, body: /[A-Za-z0-9]{36}/ },
  { kind: 'PyPI token', prefix: /pypi-AgE/, body: /[\w-]{50,2000}/ },
  { kind: 'Anthropic key', prefix: /sk-ant-/, body: /[\w-]{32,300}/ },
  { kind: 'OpenAI key', prefix: /sk-(?:proj|svcacct|admin)-/, body: /[\w-]{32,300}/ },
  { kind: 'OpenRouter key', prefix: /sk-or-v1-/, body: /[a-f0-9]{64}/ },
  { kind: 'API key', prefix: /sk-/, body: /[A-Za-z0-9]{32,100}/ },
  { kind: 'Groq key', prefix: /gsk_/, body: /[A-Za-z0-9]{52}/ },
  { kind: 'Hugging Face token', prefix: /hf_/, body: /[A-Za-z0-9]{34,40}/ },
  { kind: 'SendGrid key', prefix: /SG\./, body: /[\w-]{22}\.[\w-]{43}/ },
  { kind: 'Shopify token', prefix: /shp(?:at|ca|pa|ss)_/, body: /[a-fA-F0-9]{32}/ },
  { kind: 'Docker Hub token', prefix: /dckr_pat_/, body: /[\w-]{27,64}/ },
  {
    kind: 'private key in base64',
    prefix: /LS0tLS1CRUdJTiB/,
    body: /[A-Za-z0-9+/]{120}[A-Za-z0-9+/]*/,
    isReal: isEncodedKey,
  },
];

const isDrawn = (body: string) => looksDrawn(body) && !isExample(body);
const ANY_SHAPE = new RegExp(
  SHAPES.map(({ prefix, body }) => `(?:${prefix.source})(${body.source})(?![A-Za-z0-9])`).join('|'),
  'g',
);

/** In the middle of a word or of encoded data, a prefix is chance. An escape or a colour code ends a word. */
const IN_A_WORD = /[A-Za-z0-9]$/;
const AFTER_A_CODE = /(\\[bfnrt]|\\u\w{4}|\\x\w\w|%\w\w|\[[\d;]*[mK])$/;
const IN_ENCODED_DATA = /[A-Za-z0-9+/]{60}$/;

/** A token with no gap before the next takes that one's prefix for its own end. */
const JOINED_ON = /^[\w-]{20,}/;

function standsAlone(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - 60), start);
  if (IN_ENCODED_DATA.test(before) && /[+/]/.test(text.charAt(end))) return false;
  return !IN_A_WORD.test(before) || AFTER_A_CODE.test(before);
}

/** The tokens in `text` whose shape says who issued them. */
export function* tokensIn(text: string): Generator<Secret> {
  for (const match of text.matchAll(ANY_SHAPE)) {
    const which = match.findIndex((group, index) => index > 0 && group !== undefined);
    const { kind, named, isReal = isDrawn } = SHAPES[which - 1] as Shape;
    const body = match[which] as string;
    const end = match.index + match[0].length;
    const value = named ? body : match[0];
    if (!(named || standsAlone(text, match.index, end)) || !isReal(body)) continue;
    const rest = JOINED_ON.exec(text.slice(end, end + 300))?.[0] ?? '';
    yield { kind, value, at: match.index, spans: [[end - value.length, end + rest.length]] };
  }
}
