import { type RustItem, rustItems } from '../../rust-lexing.ts';
import { rustKeyOf } from './rust.ts';

/** The place of an item's documentation, which is empty if it has none. */
interface Doc {
  key: string;
  start: number;
  text: string;
}

interface Dialect {
  docsIn(source: string): Doc[];
  examplesIn(doc: string): string[];
}

function rustDocs(source: string, items: RustItem[], from: number, above: string): Doc[] {
  return items.flatMap((item, at) => {
    const lead = source.slice(items[at - 1]?.end ?? from, item.start);
    const first = lead.search(/\/\/\/(?!\/)/);
    const text = first < 0 ? '' : lead.slice(first);
    const key = `${above}/${rustKeyOf(item)}`;
    const inner = rustDocs(source, item.children, (item.body?.open ?? 0) + 1, key);
    return [{ key, start: item.start - text.length, text }, ...inner];
  });
}

export const RUST: Dialect = {
  docsIn(source) {
    const top = /^(\/\/!.*\r?\n)+/m.exec(source);
    const module = { key: '', start: top?.index ?? 0, text: top?.[0] ?? '' };
    return [module, ...rustDocs(source, rustItems(source), 0, '')];
  },
  examplesIn: (doc) =>
    [...doc.matchAll(/```(.*)[\s\S]*?```/g)]
      .filter(([, tags = '']) => /^(rust|should_panic|no_run|compile_fail|edition\d+|[,\s])*$/.test(tags))
      .map(([example]) => example),
};

const DOCSTRING = String.raw`[ \t]*[rR]?(?:"""[\s\S]*?"""|'''[\s\S]*?''')[ \t]*\r?\n`;
const DEFINITION = new RegExp(
  String.raw`^([ \t]*)(?:async )?(?:def|class) (\w+)[\s\S]*?:[ \t]*(?:#.*)?\r?\n(${DOCSTRING})?`,
  'gm',
);

export const PYTHON: Dialect = {
  docsIn(source) {
    const [, before = '', top = ''] =
      new RegExp(String.raw`^(\uFEFF?(?:#.*\r?\n|\r?\n)*)(${DOCSTRING})?`).exec(source) ?? [];
    const docs = [{ key: '', start: before.length, text: top }];
    let outer = '';
    for (const { 0: all, 1: indent, 2: name = '', 3: text = '', index } of source.matchAll(DEFINITION)) {
      if (!indent) outer = name;
      docs.push({ key: `${outer}.${name}`, start: index + all.length - text.length, text });
    }
    return docs;
  },
  examplesIn: (doc) => doc.match(/>>>.*(\r?\n[ \t]*(?!>>>|"""|''')\S.*)*/g) ?? [],
};

const squeezed = (example: string) => example.replace(/\s+/g, ' ');

export const examplesOf = (source: string, { docsIn, examplesIn }: Dialect): string[] =>
  /```|>>>/.test(source) ? docsIn(source).flatMap(({ text }) => examplesIn(text).map(squeezed)) : [];

/** `code`, in which each item that lacks an example of `judge`'s has `judge`'s documentation. */
export function withExamples(code: string, judge: string, dialect: Dialect): string {
  const { docsIn, examplesIn } = dialect;
  if (!/```|>>>/.test(judge)) return code;
  const others = docsIn(judge);
  const docs = docsIn(code);
  const kept = new Set(examplesOf(code, dialect));
  const counterparts = docs.map((doc) => {
    const at = others.findIndex(({ key }) => key === doc.key);
    return { doc, other: at < 0 ? undefined : others.splice(at, 1)[0] };
  });
  return counterparts
    .sort((one, next) => next.doc.start - one.doc.start)
    .reduce((text, { doc, other }) => {
      if (!other || examplesIn(other.text).every((example) => kept.has(squeezed(example)))) return text;
      return text.slice(0, doc.start) + other.text + text.slice(doc.start + doc.text.length);
    }, code);
}
