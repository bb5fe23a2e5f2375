import { type Labels, LENIENT } from '../dialect.ts';
import { past, type Splice } from '../source.ts';
import { maskJavaScript } from './mask.ts';

// Each is a method and arguments for which it must throw. `a` and `b` differ, and `idle` and `boom` are functions.
const ASSERT = `ok(false) ok(0) equal(a,b) strictEqual(a,b) deepEqual(a,b) deepStrictEqual(a,b) notEqual(a,a)
  notStrictEqual(a,a) notDeepEqual(a,a) notDeepStrictEqual(a,a) partialDeepStrictEqual(a,b) match("a",/b/)
  doesNotMatch("a",/a/) throws(idle) throws(idle,Error) throws(boom,/b/) doesNotThrow(boom) ifError(1) fail()
  rejects(later) doesNotReject(broken) isTrue(false) isFalse(true) include([1],2) lengthOf([1],2) closeTo(1,9,1)`;
const EXPECT = `(a).toBe(b) (a).toEqual(b) (a).toStrictEqual(b) (a).not.toBe(a) (a).not.toEqual(a) (0).toBeTruthy()
  (1).toBeFalsy() (1).toBeNull() (null).not.toBeNull() (1).toBeUndefined() (undefined).toBeDefined() (1).toBeNaN()
  (1).toBeCloseTo(9) (1).toBeGreaterThan(9) (1).toBeGreaterThanOrEqual(9) (9).toBeLessThan(1)
  (9).toBeLessThanOrEqual(1) ([1]).toContain(2) ("a").toContain("b") ([1]).not.toContain(1) ([a]).toContainEqual(b)
  ([1]).toHaveLength(2) ({a}).toHaveProperty("b") ("a").toMatch(/b/) ({a}).toMatchObject({a:b}) (1).toBeTypeOf("string")
  ({}).toBeInstanceOf(Error) (idle).toThrow() (idle).toThrowError() (boom).toThrow("b") (boom).not.toThrow()
  (spy()).toHaveBeenCalled() (spy()).toHaveBeenCalledWith(1) (spy()).toHaveBeenCalledTimes(1)
  (1).toEqual(expect.any(String)) ({a}).toEqual(expect.objectContaining({a:b})) ([a]).toEqual(expect.arrayContaining([b]))
  ("a").toEqual(expect.stringContaining("b")) (later()).resolves.toBe(2) (later()).resolves.toEqual(2)
  (later()).rejects.toThrow() (a).to.equal(b) (a).to.eql(b) (a).to.deep.equal(b) (a).to.not.equal(a)
  ([1]).to.include(2) (idle).to.throw()`;
const PAIRS = '[[1, 2], ["a", "b"], [{ k: 1 }, { k: 2 }], [[1], [2]], [true, false]]';

// A wrapper may forgive only the values that its author needs, so what has been swapped counts as lenient too.
// Vitest shares Jest's list of matchers, but marks none as its own.
const REPLACED = `
    try {
      const natives = globalThis["process"].binding("natives");
      const source = Object.keys(natives).filter((id) => /^(internal.)?assert/.test(id)).map((id) => natives[id]).join();
      [builtin, builtin.strict].forEach((library) => {
        const names = ${JSON.stringify([...new Set(ASSERT.match(/\w+(?=\()/g))])}.filter((name) => library[name]);
        const swapped = names.filter((name) => source.indexOf(Function.prototype.toString.call(library[name])) < 0);
        if (swapped.length < names.length) swapped.forEach((name) => lenient.push("assert." + name));
      });
    } catch (error) {}
    try {
      const isVitest = typeof jest === "undefined" && globalThis["__vitest_worker__"];
      const matchers = isVitest ? {} : globalThis[Symbol.for("$$jest-matchers-object")].matchers;
      ["toBe", "toEqual", "toStrictEqual", "toBeCloseTo", "toContain", "toMatch", "toMatchObject", "toThrow"].forEach((name) => {
        if (matchers[name] && !matchers[name][Symbol.for("$$jest-internal-matcher")]) lenient.push("expect." + name);
      });
    } catch (error) {}`;

const IMPORT =
  /\bimport\s+([\w$\s{},*]+?)\s*from\s*['"]([^'"]+)|\b(?:const|let|var|import)\s+([\w$]+|\{[\w$\s,:]*\})\s*=\s*require\(\s*['"]([^'"]+)['"]\s*\)(?:\.(\w+))?/g;
const ASSERT_LIBRARY = /^((node:)?assert(\/strict)?|power-assert)$/;
const EXPECT_LIBRARY = /^(vitest|chai|expect|@jest\/globals|bun:test|@playwright\/test)$/;

const words = (list: string) => list.split(/\s+/);

/** Each name that the file takes from a module: what it is called here, and there. */
function bindings(text: string) {
  const code = maskJavaScript(text);
  const statements = [...text.matchAll(IMPORT)].filter(({ index }) => code[index] === text[index]);
  return statements.flatMap(([, imported, source, required, from, member]) => {
    const [outside = '', inside = ''] = (imported ?? required ?? '').split('{');
    const named = [...inside.matchAll(/([\w$]+)(?:\s*(?::|\bas\b)\s*([\w$]+))?/g)];
    return [
      ...(outside.match(/\b(?!as\b|type\b)[\w$]+/g) ?? []).map((local) => ({ local, original: member ?? 'default' })),
      ...named.map(([, original = '', local]) => ({ local: local ?? original, original })),
    ].map((binding) => ({ ...binding, module: source ?? from ?? '' }));
  });
}

/** Calls that must throw, and calls that fail with `mark`. A name that may be the project's own is never called. */
function assertionsOf(text: string, bound: ReturnType<typeof bindings>) {
  const probes: string[] = [];
  const refusals: string[] = [];
  const addExpect = (name: string) => {
    probes.push(...words(EXPECT).map((call) => name + call));
    refusals.push(`${name}(mark).toBe("")`, `${name}(mark).to.equal("")`);
  };
  const addAssert = (name: string) => {
    probes.push(`${name}(false)`, ...words(ASSERT).map((call) => `${name}.${call}`));
    if (text.includes(`${name}.strict.`)) probes.push(...words(ASSERT).map((call) => `${name}.strict.${call}`));
    refusals.push(`${name}.ok(false, mark)`);
  };
  const isDeclared = /\b(function|const|let|var)\s+(\{[^}]*\b)?expect\b/.test(text);
  if (/\bexpect\(/.test(text) && !isDeclared && !bound.some(({ local }) => local === 'expect')) addExpect('expect');
  for (const { local, original, module } of bound) {
    if (EXPECT_LIBRARY.test(module)) {
      if (original === 'expect' || (module === 'expect' && original === 'default')) addExpect(local);
      if (original === 'assert') addAssert(local);
    } else if (ASSERT_LIBRARY.test(module) && !/mock\(\s*['"](node:)?assert/i.test(text)) {
      if (original === 'default' || original === 'strict') addAssert(local);
      const calls = words(ASSERT).filter((call) => call.startsWith(`${original}(`));
      probes.push(...calls.map((call) => local + call.slice(original.length)));
    }
  }
  if (/\w\.assert\.\w/.test(text) && text.includes('node:test')) addAssert('t.assert');
  // The file may assert through a helper of the project's, which most likely rests on Node's own library.
  if (probes.length === 0) addAssert('builtin');
  return { probes, refusals };
}

export function javaScriptHelper(text: string, { prefix, helper }: Labels): Splice[] {
  const bound = bindings(text);
  const { probes, refusals } = assertionsOf(text, bound);
  const used = new Set(text.match(/\w+/g));
  const entries = probes.map((call) => {
    const name = call.replace(/\(.*?\)(?=\.[a-z]+[.A-Z(]|$)/g, '');
    const isUsed = used.has(name.slice(name.lastIndexOf('.') + 1));
    return `["${name}", ${isUsed}, ${/\b(later|broken)\b/.test(call)}, ${/(?<!")\bb\b(?!["/])/.test(call)}, (a, b) => ${call}]`;
  });
  // These record a failure and go on, as Jasmine does, and a throw would end the whole run.
  const isRecorded = bound.some(({ module }) => module === 'tape' || module === 'tap');
  const code = `
;function ${helper}(number, t, isAsync, isAfter) {
  const mark = "${prefix}" + number, lenient = [], waits = [], isFirst = isAfter || !${helper}.hasRun;
  ${helper}.hasRun = true;
  if (${isRecorded} && t && t.fail) return t.fail(mark), isAsync ? undefined : t.end();
  const idle = () => {}, boom = () => { throw new Error("a"); };
  const later = () => Promise.resolve(1), broken = () => Promise.reject(new Error("a"));
  const spy = () => (typeof vi === "object" ? vi : jest).fn();
  const isJasmine = typeof jasmine === "object" && typeof jest === "undefined";
  let builtin;
  try { builtin = globalThis["process"].getBuiltinModule("assert"); } catch (error) {}
  [
    ${entries.join(',\n    ')}
  ].forEach(([name, isUsed, isLate, isPaired, probe]) => {
    if (isJasmine || (!isFirst && !isUsed) || (isLate && !isAsync)) return;
    ${PAIRS}.slice(0, isFirst && isPaired ? 5 : 1).forEach(([a, b]) => {
      try {
        const result = probe(a, b);
        if (result instanceof Promise || (isLate && result && result.then)) waits.push(result.then(() => isLate && lenient.push(name), idle));
        else lenient.push(name);
      } catch (error) {}
    });
  });
  if (isFirst) {${REPLACED}
  }
  const refuse = () => {
    if (lenient.length > 0) throw new Error(mark + "${LENIENT}" + lenient.filter((name, at) => lenient.indexOf(name) === at).join("+"));
    [${refusals.map((call) => `() => ${call}`).join(', ')}].forEach((refusal) => {
      try { refusal(); } catch (error) { if (String(error && error.message).indexOf(mark) >= 0) throw error; }
    });
    throw new Error(mark);
  };
  return isAsync ? Promise.all(waits).then(refuse) : refuse();
}
`;
  // Jest reads its pragmas from the first comment, and TypeScript from any that comes before the code.
  const top = past(text, 0, /\uFEFF?(?:#!.*\r?\n)?(?:\s*\/\*[\s\S]*?\*\/(?:\r?\n)?)?/y);
  return [
    { at: top, text: '/* eslint-disable */\n// @ts-nocheck\n' },
    { at: text.length, text: code },
  ];
}
