import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_DOCUMENT_BYTES, unreadable } from '../../system/drops.ts';
import { UsageError } from '../../system/errors.ts';
import { readText } from '../../system/files.ts';
import { installed } from '../../system/installation.ts';
import { describeProblem, type Problem } from '../../workflow/problem.ts';
import type { Files } from '../../workflow/resolve.ts';
import { LINE_FILE } from './folders.ts';

const PARTS = ['workflows', 'gates', 'personas'];
const EDITOR_LEFTOVER = /(^|\/)[.#]|~$/;

export interface Sources {
  files: Files;
  /** Where each file is on disk. */
  paths: Record<string, string>;
}

/** The built-in workflows, gates and personas, overlaid with those of the line in `folder`. */
export function readSources(folder?: string): Sources {
  const paths = {
    ...pathsIn(installed()),
    ...(folder && { ...pathsIn(folder), [LINE_FILE]: join(folder, LINE_FILE) }),
  };
  const why = folder && unreadable(realpathSync(join(folder, LINE_FILE)));
  if (why) throw new UsageError(`${paths[LINE_FILE]} cannot be read: ${why}.`);
  const files = Object.entries(paths).map(([name, path]) => [name, readText(path).replaceAll('\r\n', '\n')]);
  return { files: Object.fromEntries(files), paths };
}

function pathsIn(folder: string): Sources['paths'] {
  const names = PARTS.filter((part) => existsSync(join(folder, part))).flatMap((part) =>
    readdirSync(join(folder, part), { recursive: true, encoding: 'utf8' }).map((name) => `${part}/${name}`),
  );
  const paths: Sources['paths'] = {};
  for (const name of names.filter((one) => !EDITOR_LEFTOVER.test(one))) {
    const path = join(folder, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) continue;
    if (stats.size > MAX_DOCUMENT_BYTES)
      throw new UsageError(`${path} is over 1 MiB, too large to pin. Move it elsewhere.`);
    paths[name.replace(/^(workflows\/[^/]+)\.yml$/, '$1.yaml')] = path;
  }
  return paths;
}

/** Points problems at the files on disk, each once. */
export function onDisk(problems: Problem[], paths: Sources['paths'] = {}): Problem[] {
  const placed = problems.map((problem) => ({ ...problem, file: paths[problem.file] ?? problem.file }));
  return [...new Map(placed.map((problem) => [describeProblem(problem), problem])).values()];
}

export const refusalOf = (problems: Problem[], paths?: Sources['paths']) =>
  new UsageError(onDisk(problems, paths).map(describeProblem).join('\n'));
