import type { Files } from './files.ts';

const IMPORT = /^(import|from|use)\b|\brequire\(/;

const substanceOf = (files: Files, paths: string[]) =>
  paths.flatMap((path) => files.read(path).split('\n')).map((line) => line.replace(/[\s,;]+/g, ' ').trim());

/** Whether these files lose or alter a line. Adding lines, moving them between the files and editing imports do not count. */
export function losesLines(before: Files, after: Files, paths: string[]): boolean {
  const kept = new Set(substanceOf(after, paths));
  return substanceOf(before, paths).some((line) => /\w/.test(line) && !IMPORT.test(line) && !kept.has(line));
}
