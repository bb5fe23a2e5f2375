import { blank, past, quotes } from '../source.ts';

const TOKEN = /\/\/.*|^\uFEFF?#!.*|\/\*[\s\S]*?\*\/|'(?:[^'\\\n]|\\\r?[\s\S])*'|"(?:[^"\\\n]|\\\r?[\s\S])*"|[`/{}]/g;
const REGEX = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\//y;
const BEFORE_REGEX = /(?:^|[(,=:[!&|?{;+*%~^-]|=>|\b(?:return|typeof|case|of|in|await|yield))\s*$/;
const TEMPLATE_TEXT = /(?:[^`\\$]|\\[\s\S]|\$(?!\{))*(?:`|\$\{)?/y;

/** The same text, offset for offset, with comments blanked, and strings, templates and patterns as runs of `"`. */
export function maskJavaScript(text: string): string {
  const tokens = new RegExp(TOKEN);
  /** For each `${` that is open, how many braces are open inside it. */
  const holes: number[] = [];
  let code = '';
  let recent = '';
  for (let found = tokens.exec(text); found; found = tokens.exec(text)) {
    const [token] = found;
    const plain = text.slice(code.length, found.index);
    recent = (recent + plain).trimEnd().slice(-12);
    const wasInTemplate = holes.length > 0;
    const resumes = token === '}' && holes.at(-1) === 0;
    if (token === '`' || resumes) {
      if (resumes) holes.pop();
      tokens.lastIndex = past(text, tokens.lastIndex, TEMPLATE_TEXT);
      if (text[tokens.lastIndex - 1] === '{') holes.push(0);
    } else if (wasInTemplate && '{}'.includes(token)) holes.push((holes.pop() ?? 0) + (token === '{' ? 1 : -1));
    else if (token === '/' && BEFORE_REGEX.test(recent)) {
      tokens.lastIndex = Math.max(tokens.lastIndex, past(text, found.index, REGEX));
    }
    const whole = text.slice(found.index, tokens.lastIndex);
    const isComment = /^(\/[/*]|\uFEFF?#!)/.test(token);
    const shown = isComment ? blank(whole) : /^[/{}]$/.test(whole) ? whole : quotes(whole);
    code += wasInTemplate ? quotes(plain + whole) : plain + shown;
    recent += isComment ? '' : whole.slice(-1);
  }
  return code + text.slice(code.length);
}
