import { judgeChanges } from '../../../harness/artifacts/suite/judge-files.ts';

export const filesOf = (texts) => ({
  paths: Object.keys(texts),
  has: (path) => path in texts,
  read: (path) => texts[path] ?? '',
});

/** `edits` gives each changed path its new text, or null to remove it. */
export function judged(base, edits, more = {}) {
  const candidate = Object.fromEntries(Object.entries({ ...base, ...edits }).filter(([, text]) => text !== null));
  return judgeChanges({
    base: filesOf(base),
    candidate: filesOf(candidate),
    changed: Object.keys(edits),
    verify: ['npm test'],
    checks: [],
    ruling: () => undefined,
    ...more,
  });
}

export const kinds = (...given) => Object.fromEntries(judged(...given).map(({ path, kind }) => [path, kind]));

/** What is the judge's when every file changes. */
export const kindsOfAll = (base, more = {}) =>
  kinds(base, Object.fromEntries(Object.entries(base).map(([path, text]) => [path, `${text}\n`])), more);

export const mixedOf = (path, before, after, more = {}) =>
  judged(before === null ? {} : { [path]: before }, { [path]: after }, more)[0]?.mixed;
