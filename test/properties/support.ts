import fc from 'fast-check';
import { test } from 'vitest';

const { DF_SEED = '20270104', DF_EXHAUSTIVE } = process.env;
const TIMES = DF_EXHAUSTIVE ? 50 : 1;

/** A test that `check` holds for all that `arbitraries` give. A failure prints its seed and its smallest input. */
export function holds(name, arbitraries, check, runs = 100) {
  const property = fc.asyncProperty(...arbitraries, async (...values) => void (await check(...values)));
  test(name, () => fc.assert(property, { seed: Number(DF_SEED), numRuns: runs * TIMES }), 60_000 * TIMES);
}

export const oneOf = fc.constantFrom;
export const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined });
export const listOf = (arbitrary, maxLength, minLength = 0) =>
  fc.array(arbitrary, { minLength, maxLength, size: 'max' });
export const joined = (arbitrary, most, least = 0, between = '') =>
  listOf(arbitrary, most, least).map((parts) => parts.join(between));

const COMMON = [
  '\n',
  '\n',
  '\r\n',
  ' ',
  '  ',
  '\t',
  '"',
  "'",
  '\\',
  '\uFEFF',
  '\u00A0',
  'é',
  '😀',
  '__proto__',
  'constructor',
];

/** Random text seldom gets past a parser's first line, so junk is mostly made of the format's own tokens. */
export const junk = (...tokens) =>
  joined(
    fc.oneof(
      { weight: 8, arbitrary: oneOf(...tokens) },
      { weight: 3, arbitrary: oneOf(...COMMON) },
      fc.string({ unit: 'binary', maxLength: 3 }),
    ),
    40,
  );

/** A sound text, with a few stretches cut out or replaced by junk. */
export const damaged = (sound, noise) =>
  fc.tuple(sound, listOf(fc.tuple(fc.nat(), fc.nat(6), noise), 3, 1)).map(([text, edits]) =>
    edits.reduce((now, [place, length, put]) => {
      const at = place % (now.length + 1);
      return now.slice(0, at) + put.slice(0, 8) + now.slice(at + length);
    }, text),
  );

export const word = oneOf('add', 'the', 'Token', 'café', 'Größe', 'отчёт', 'ガイド', '한글', 'שלום', '修复', 'x2y');
export const words = joined(word, 4, 1, ' ');

/** One line that a shell, git, YAML or Markdown might take for its own. */
export const awkward = joined(
  oneOf(
    'a',
    'b:',
    '#2',
    '`x`',
    '$(y)',
    '&z',
    '*',
    '!',
    '"q"',
    "it's",
    '[',
    '{',
    '-',
    '|',
    '>',
    '%',
    '@',
    ',',
    'é',
    '\\n',
    '1.10',
  ),
  5,
  1,
  ' ',
).map((text) => `${text} end`);

/** The value, or the error if it is of the one kind that `read` may throw. */
export function orRefusal(read, kind) {
  try {
    return read();
  } catch (error) {
    if (error instanceof kind) return error;
    throw error;
  }
}

export const YAML_MARKS = [': ', '\n  ', '- ', '[', ']', '{', '}', '&a ', '*a', '<<: ', '? ', '!', '~'];
