import { nameOf } from '../../tree.ts';
import type { Dialect } from '../dialect.ts';
import { javaScriptHelper } from './helper.ts';
import { javaScriptLoads } from './loads.ts';
import { javaScriptTests } from './tests.ts';

const FILE_FIRST = /^(.*?\.[cm]?[jt]sx?) /;
const TYPE_TESTS = /-d\.[cm]?tsx?$/;
const PLACEHOLDER = /%[sdifjoOp#$]|\$[\w.#]+/;
const squeezed = (text: string) => text.replace(/\s+/g, ' ').trim();

export const javascript: Dialect = {
  extension: /\.[cm]?[jt]sx?$/,
  // `node --test` reports a helper that it finds among the tests as one more case.
  examples: /\.[cm]?[jt]sx?$/,
  tests: (text, path) =>
    javaScriptTests(text).map((test) =>
      TYPE_TESTS.test(path) ? { ...test, runs: 'spared', onlyCalls: undefined } : test,
    ),
  helper: javaScriptHelper,
  loads: javaScriptLoads,
  isReportedAs(path, name, { id, name: reported }) {
    const [, file] = FILE_FIRST.exec(id) ?? [];
    const isThisFile =
      file !== undefined &&
      (`/${path}`.endsWith(`/${file}`) || (file.endsWith(`/${nameOf(path)}`) && file.endsWith(path)));
    const full = squeezed(reported);
    // Vitest and Jest put the file first. A group may be named after a file too, but hardly after a test file.
    if (file && !isThisFile && /[._-](test|spec)\.|(^|\/)(tests?|__tests__)\//.test(file)) return false;
    const parts = squeezed(name).split(PLACEHOLDER);
    if (parts.length === 1 && !full.endsWith(parts.join(''))) return false;
    if (!/\p{L}/u.test(parts.join('')) && parts.length > 1) return false;
    const pattern = parts.map((part) => part.replace(/[^\w\s]/g, '\\$&')).join('.*');
    // Jest joins a test's name to its groups' with a space alone, and so does jest-junit, in the class name too.
    const isJoined = (isThisFile && id === full) || id === `${full} > ${full}`;
    return new RegExp(`(^|${isJoined ? ' ' : ' > '})${pattern}$`).test(full);
  },
};
