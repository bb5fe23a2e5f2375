import type { Owner, Part, Parts } from './parts.ts';

interface Statement {
  lead: string;
  text: string;
}

const TOML_TOKEN = /"""(?:\\[\s\S]|[^\\])*?"{3,5}|'''[\s\S]*?'{3,5}|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#.*|\r?\n|[^\s]/g;

function tomlStatements(text: string): Statement[] {
  const statements: Statement[] = [];
  let [from, start, end, depth] = [0, -1, 0, 0];
  for (const { 0: token, index } of `${text}\n`.matchAll(TOML_TOKEN)) {
    const isBreak = token === '\n' || token === '\r\n';
    if (isBreak && depth <= 0 && start >= 0) {
      statements.push({ lead: text.slice(from, start), text: text.slice(start, end) });
      [from, start, depth] = [end, -1, 0];
    }
    if (isBreak || (start < 0 && token[0] === '#')) continue;
    if (start < 0) start = index;
    end = index + token.length;
    depth += Number('[{'.includes(token)) - Number(']}'.includes(token));
  }
  if (start >= 0) statements.push({ lead: text.slice(from, start), text: text.slice(start, end) });
  return statements;
}

/** An entry goes on for as long as its lines are indented. */
function iniStatements(text: string): Statement[] {
  let from = 0;
  return [...text.matchAll(/^[ \t]*\[.*|^[ \t]*[^\s#;].*(?:(?:\r?\n)+[ \t]+[^\s[].*)*/gm)].map(({ 0: own, index }) => {
    const lead = text.slice(from, index);
    from = index + own.length;
    return { lead, text: own };
  });
}

const unescaped = (key: string) =>
  key.replace(/\\(?:u|U0000)([\da-fA-F]{4})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));

const keysOf = (statement: string) =>
  (/^\s*\[*([^\]=\n]*)/.exec(statement)?.[1] ?? '').split('.').map((key) => unescaped(key.replace(/["'\s]/g, '')));

function sectionParts(text: string, statements: Statement[], owner: Owner): Parts {
  const parts: Part[] = [];
  let table: string[] = [];
  let entries = parts;
  for (const { lead, text: own } of statements) {
    const keys = keysOf(own);
    if (own.trimStart().startsWith('[')) {
      table = keys;
      entries = [];
      const inner = { head: own, parts: entries, tail: '' };
      parts.push({ key: `[${keys.join('.')}]`, lead, text: own, isJudges: owner(keys) === 'judge', inner });
    } else {
      const isJudges = owner([...table, ...keys]) !== 'code' || (entries !== parts && owner(table) === 'judge');
      entries.push({ key: keys.join('.'), lead, text: own, isJudges });
      // Tables of one array, such as [[bin]], are told apart by name.
      const section = parts.at(-1);
      if (keys[0] === 'name' && section?.text.startsWith('[[')) section.key += own.replace(/\s/g, '');
    }
  }
  const length = statements.reduce((sum, { lead, text: own }) => sum + lead.length + own.length, 0);
  return { head: '', parts, tail: text === '' ? '\n' : text.slice(length) };
}

export const tomlParts = (text: string, owner: Owner) => sectionParts(text, tomlStatements(text), owner);
export const iniParts = (text: string, owner: Owner) => sectionParts(text, iniStatements(text), owner);
