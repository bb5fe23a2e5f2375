import { folderOf, headsOf, joinPath, stemOf, tailsOf } from '../../tree.ts';
import type { Dialect } from '../dialect.ts';
import { pythonHelper } from './helper.ts';
import { pythonTests } from './tests.ts';

const IMPORT = /(?:^|[:;])[ \t\uFEFF]*(?:from[ \t]+(\.*)([\w.]*)[ \t]+)?import[ \t]*(\([^)]*\)|(?:\\\r?\n|[^\n;])+)/gm;
/** With these, a file can load or run any other. */
const UNSEEN =
  /\b(importlib|__import__|runpy|pkgutil|subprocess|importorskip|entry_points|pytester|testdir|django|doctest|os\.(system|popen))\b|(?<!\.)\b(exec|eval)\(/;

/** Any folder may be on the import path, so a module answers to every tail of its own path. */
const modulesOf = (path: string) => (path.endsWith('.py') ? tailsOf(path.replace(/(\/__init__)?\.py$/, '')) : []);

export const python: Dialect = {
  extension: /\.py$/,
  tests: pythonTests,
  helper: pythonHelper,
  examples: /^[\w.-]+$(?<!^test\w*)/,
  isReportedAs: (path, name, reported) =>
    reported.name.replace(/\[.*/s, '') === name &&
    reported.id
      .slice(0, reported.id.lastIndexOf(' > '))
      .split(/[\s./]/)
      .includes(stemOf(path)),
  loads(path, text, tree) {
    const modules = [folderOf(path)];
    for (const [, dots = '', from = '', list = ''] of text.matchAll(IMPORT)) {
      const root = dots ? joinPath(folderOf(path), '../'.repeat(dots.length - 1)) : '';
      const names = list.replace(/#.*/g, '').match(/[\p{L}\w.*]+/gu) ?? [];
      modules.push(...names.map((name) => joinPath(root, `${from}.${name}`.replaceAll('.', '/'))));
    }
    // A dotted name in a string may be a module too, as in `mock.patch` and `pytest_plugins`.
    for (const [, name = ''] of text.matchAll(/['"](\w+(?:\.\w+)+)['":]/g)) modules.push(name.replaceAll('.', '/'));
    const paths = [...new Set(modules.flatMap(headsOf))].flatMap((module) => tree.find(modulesOf, module));
    return { paths, isOpen: UNSEEN.test(text) };
  },
};
