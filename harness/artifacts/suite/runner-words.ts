import { dialectOf } from './dialects/index.ts';
import type { Files } from './files.ts';
import { isTestCode } from './written-tests.ts';

const RUNNER_WORDS =
  /['"](node:)?assert|\bassert\.|node:test|\b(_?pytest|unittest|TestCase|chai|jest|vitest|expect)\b|[eE]xit\w*\b|\bglobal(This)?\b[.[]|\b(__builtins__|builtins|modules|getBuiltinModule|__import__|eval|exec)\b/;

/** Whether the change adds a line of code that names assertions, a runner, an exit or a way round to them. */
export const reachesForRunner = (before: Files, after: Files, paths: string[]): boolean =>
  paths
    .filter((path) => dialectOf(path) && !isTestCode(path))
    .some((path) => {
      const old = new Set(before.read(path).split('\n'));
      const added = after
        .read(path)
        .split('\n')
        .filter((line) => !old.has(line));
      return added.some((line) => !/^\s*(#|\/\/|\/?\*)/.test(line) && RUNNER_WORDS.test(line));
    });
