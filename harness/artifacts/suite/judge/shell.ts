import { past } from '../dialects/source.ts';

export interface Command {
  /** Without quotes. What `$(…)` prints is a bare `$`. */
  words: string[];
  /** Something else reads what it prints, so its exit code is not the verdict. */
  isObserved: boolean;
}

const TOKEN = /\\\r?\n|\\.|\$\(|\$\{[^}\n]*\}|&&|\|\||\d?>&\d?|[\s\S]/g;
const PASSES_ON = /^\s*(tee|tail|cat|tap-\S+|faucet)\b/;
const HERE_DOCUMENT = /<<-?\s*(['"]?)(\w+)\1(.*\n)[\s\S]*?^\s*\2\s*$/gm;

/** The simple commands of a script, in order. It is lenient: any text gives some answer. */
export function commandsIn(script: string): Command[] {
  const text = script
    .replace(/^\uFEFF/, '')
    .replace(/\r\n/g, '\n')
    .replace(HERE_DOCUMENT, '$3');
  const tokens = new RegExp(TOKEN);
  const commands: Command[] = [];
  let isDone = false;
  const next = () => {
    const token = isDone ? undefined : tokens.exec(text)?.[0];
    isDone = token === undefined;
    return token;
  };

  function readUntil(closer: string | undefined, depth: number) {
    let words: string[] = [];
    let word: string | undefined;
    let quote = '';
    const endWord = () => {
      if (word !== undefined) words.push(word);
      word = undefined;
    };
    const endCommand = (isPiped: boolean) => {
      endWord();
      if (words.length > 0) commands.push({ words, isObserved: isPiped || depth > 0 });
      words = [];
    };

    for (let token = next(); token !== undefined && (quote || token !== closer); token = next()) {
      if (token === quote) quote = '';
      else if (quote === "'" && token === "\\'") quote = '';
      else if (quote !== "'" && (token === '$(' || token === '`') && depth < 20) {
        readUntil(token === '`' ? '`' : ')', depth + 1);
        word = `${word ?? ''}$`;
      } else if (token === '\\\n') continue;
      else if (quote) word += token;
      else if (token === '"' || token === "'") [quote, word] = [token, word ?? ''];
      else if (token === '#' && word === undefined) tokens.lastIndex = past(text, tokens.lastIndex, /[^\n]*/y);
      else if (token === '|') endCommand(!PASSES_ON.test(text.slice(tokens.lastIndex, tokens.lastIndex + 40)));
      else if (/^(&&?|\|\||[;\n()])$/.test(token)) endCommand(false);
      else if (/^\s$|>&/.test(token)) endWord();
      else if (token === '>' || token === '<') {
        endWord();
        words.push(token);
      } else word = (word ?? '') + token.replace(/^\\/, '');
    }
    endCommand(false);
  }

  readUntil(undefined, 0);
  return commands;
}

const KEYWORD = /^(if|then|elif|else|while|until|do|!|\{|export|local|readonly)$/;
const WRAPPER =
  /^(exec|command|time|env|nice|timeout|xargs|xvfb-run|npx|bunx|uvx|cross-env|dotenv|c8|nyc|(uv|poetry|pdm|pipenv|hatch|coverage) run|(bundle|npm|pnpm|yarn) exec) /;
const ASSIGNMENT = /^(\w+)=(.*)$/s;

/** The words from the real program on, past keywords and wrappers. Assignments go into `variables`. */
export function unwrapped(words: string[], variables: Map<string, string>): string[] {
  const [first = '', ...rest] = words;
  const [, name, value = ''] = ASSIGNMENT.exec(first) ?? [];
  if (name) variables.set(name, value);
  if (first === 'for' && rest[0]) variables.set(rest[0], rest.slice(2).join('\n'));
  if (name || KEYWORD.test(first)) return unwrapped(rest, variables);
  const wrapper = WRAPPER.exec(`${first} ${rest[0]} `)?.[1];
  if (!wrapper) return words;
  const inner = words.slice(wrapper.split(' ').length);
  const start = inner.findIndex((word) => !/^-|^\d+\w?$/.test(word));
  return start < 0 ? [] : unwrapped(inner.slice(start), variables);
}

/** A word with the known variables filled in. One that holds a list gives several words. */
export const expanded = (word: string, variables: Map<string, string>): string[] =>
  word
    .replace(/\$\{?(\w+)(?::?[-=]([^}]*))?\}?/g, (_, name, fallback) => variables.get(name) ?? fallback ?? '$')
    .slice(0, 4000)
    .split('\n');
