import { isCfgTest, isTestFunction, type RustItem, rustItems, testItems } from '../../rust-lexing.ts';
import { emptied, onNewLines, type Part, type Parts, spliced, textOf } from './parts.ts';

const mayHoldTests = (text: string) => /#[\s!]*\[[^\]]*(test|quickcheck)|macro_rules!\s*assert/.test(text);

export const rustKeyOf = ({ keyword, name, header, attributes }: RustItem) =>
  name && keyword !== 'use' && keyword !== 'impl'
    ? `${keyword} ${name}`
    : header.slice(0, 500).replace(/<.*?>+| where .*/g, '') || attributes.join();

/** It decides whether the file's tests are compiled, or what their assertions mean. */
const governsTests = ({ keyword, name, header, attributes }: RustItem) =>
  keyword === 'macro_rules'
    ? /^assert(_eq|_ne)?$/.test(name)
    : header === '' && /^cfg\(.*\btest\b/.test(attributes.join());
const isForTests = (item: RustItem) => isCfgTest(item) || isTestFunction(item) || governsTests(item);
/** Without what only says who may see it. */
const bare = (text: string) => text.replace(/#\[cfg\(test\)\]|\bpub\b(\(\w+\))?|\s/g, '');

function partsOf(text: string, items: RustItem[], span: [number, number, number], shared: Set<string>): Parts {
  const [start, inside, end] = span;
  let from = inside;
  const parts = items.map((item): Part => {
    const own = text.slice(item.start, item.end);
    const lead = text.slice(from, item.start);
    from = item.end;
    const isJudges = isForTests(item) && !shared.has(bare(own));
    const { body, children } = item;
    const isHolder = body && !isForTests(item) && ['mod', 'impl'].includes(item.keyword);
    const inner = isHolder ? partsOf(text, children, [item.start, body.open + 1, item.end], shared) : undefined;
    // A test double and the real item share a name.
    const isReal = item.attributes.includes('cfg(not(test))');
    return { key: rustKeyOf(item) + (isReal ? ' real' : ''), lead, text: own, isJudges, inner };
  });
  return { head: text.slice(start, inside), parts, tail: text.slice(from, end) };
}

function fileParts(text: string, shared = new Set<string>()): Parts {
  const items = rustItems(text);
  // The licence and the module's documentation belong to the file, not to its first item.
  const head = /^[\s\S]*(\/\/!.*\r?\n|\n\r?\n)/.exec(text.slice(0, items[0]?.start ?? 0))?.[0] ?? '';
  return partsOf(text, items, [0, head.length, text.length], shared);
}

/** Imports and helpers that one side has as plain code: moving one in or out of `#[cfg(test)]` changes no test. */
function plainItems(text: string): string[] {
  const items = rustItems(text).filter((item) => !isForTests(item) && !(item.keyword === 'mod' && item.body));
  const isPlain = ({ attributes }: RustItem) => !attributes.some((one) => one.startsWith('cfg'));
  return items.filter(isPlain).map(({ start, end }) => bare(text.slice(start, end)));
}

const namesUsed = (items: RustItem[]) =>
  items.filter(({ keyword }) => keyword === 'use').flatMap(({ header }) => header.match(/\w+(?=\s*([,}]|$))/g) ?? []);

/** Tests see the file's imports. Gives `judge`'s tests those that `code` has moved down into its own tests. */
function withMovedImports(judge: string, code: string): string {
  const [before, after] = [rustItems(judge), rustItems(code)];
  const module = before.findLast((item) => isCfgTest(item) && item.children.length > 0);
  const own = after.find(({ keyword, name }) => keyword === 'mod' && name === module?.name);
  if (!module?.body || !own) return judge;
  const inScope = [...namesUsed(after), ...namesUsed(module.children)];
  const lost = namesUsed(before).filter((name) => !inScope.includes(name));
  const moved = own.children.filter(
    (item) => namesUsed([item]).length > 0 && namesUsed([item]).every((name) => lost.includes(name)),
  );
  const ending = judge.includes('\r\n') ? '\r\n' : '\n';
  const lines = moved.map(({ start, end }) => `${ending}    ${code.slice(start, end)}${ending}`);
  return judge.slice(0, module.body.open + 1) + lines.join('') + judge.slice(module.body.open + 1);
}

/** The code of one Rust source with the inline tests of another. */
export function withRustTests(code: string, judge: string): string {
  if (!mayHoldTests(code) && !mayHoldTests(judge)) return code;
  const own = fileParts(code, new Set(plainItems(judge)));
  return textOf(onNewLines(spliced(own, fileParts(withMovedImports(judge, code), new Set(plainItems(code))))));
}

export function withoutRustTests(text: string): string {
  if (!mayHoldTests(text)) return text;
  const parts = fileParts(text);
  return textOf(spliced(parts, emptied(parts)));
}

export const rustTestsOnly = (text: string) =>
  (mayHoldTests(text) ? testItems(rustItems(text)) : []).map(({ start, end }) => text.slice(start, end)).join('\n');
