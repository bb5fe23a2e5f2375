import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_DOCUMENT_BYTES, unreadable } from '../../system/drops.ts';
import { UsageError } from '../../system/errors.ts';
import { readText } from '../../system/files.ts';
import { installed } from '../../system/installation.ts';
import type { Files } from '../../workflow/flow.ts';
import { describeProblem, type Problem } from '../../workflow/problem.ts';
import { folded, spelled } from '../../workflow/spelling.ts';
import { doubtsIn } from '../../workflow/yaml-doubts.ts';
import { isProtocol, isScript, isYaml, pinnedName, pinnedText } from './as-pinned.ts';
import { LINE_FILE } from './folders.ts';

const PART = /^(?:workflows|gates|personas)$/i;
const EDITOR_LEFTOVER = /^[.#]|~$/;
const MOST_FILES = 2000;
const MOST_LEVELS = 16;

export interface Sources {
  files: Files;
  /** Where each file is on disk. */
  paths: Record<string, string>;
}

/** The built-in workflows, gates and personas, overlaid with those of the line in `folder`. */
export function readSources(folder?: string): Sources {
  const paths = Object.fromEntries(filesIn(installed()));
  const files = Object.fromEntries(
    Object.entries(paths).map(([name, path]) => [name, readText(path).replaceAll('\r\n', '\n')]),
  );
  if (!folder) return { files, paths };

  const builtIn = Object.keys(paths);
  const own = new Map<string, string>();
  const doubts: Problem[] = [];
  for (const [typed, path] of [...filesIn(folder), [LINE_FILE, join(folder, LINE_FILE)] as const]) {
    const name = spelled(pinnedName(typed), builtIn);
    if (!isPinnable(name, path)) continue;
    const twin = own.get(folded(name));
    if (twin) throw new UsageError(`${twin} and ${path} are both ${name}. Keep only one.`);
    own.set(folded(name), path);
    const text = pinnedText(name, readText(path));
    if (isYaml(name)) doubts.push(...doubtsIn(name, text));
    [files[name], paths[name]] = [text, path];
  }
  if (doubts.length > 0) throw refusalOf(doubts, paths);
  return { files, paths };
}

/** Each file's path within the line and on disk. The operator's links are followed. */
function filesIn(line: string): [name: string, path: string][] {
  const found: [string, string][] = [];
  let seen = 0;
  function visit(parts: string[]): void {
    const path = join(line, ...parts);
    if (++seen > MOST_FILES || parts.length > MOST_LEVELS) {
      const excess = seen > MOST_FILES ? `more than ${MOST_FILES} files` : `folders more than ${MOST_LEVELS} deep`;
      throw new UsageError(
        `${join(line, parts[0] as string)} leaves the line with ${excess}, too many to pin. Move the rest elsewhere.`,
      );
    }
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory() || isReadByName(pinnedName(parts.join('/'))))
      found.push([parts.join('/'), path]);
    else for (const name of readdirSync(path)) if (!EDITOR_LEFTOVER.test(name)) visit([...parts, name]);
  }
  for (const part of readdirSync(line)) if (PART.test(part)) visit([part]);
  return found.filter(([name]) => name.includes('/'));
}

const isReadByName = (name: string) => isYaml(name) || isScript(name) || isProtocol(name);

/** Passing over a file that the engine reads would put a built-in one in its place, unseen. */
function isPinnable(name: string, path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && stats.size > MAX_DOCUMENT_BYTES)
    throw new UsageError(`${path} is over 1 MiB, too large to pin. Shorten it, or move it elsewhere.`);
  if (!isReadByName(name)) return stats?.isFile() ?? false;
  const why = stats ? unreadable(realpathSync(path)) : 'it is a link to nothing. Mend it or remove it';
  if (why) throw new UsageError(`${path} cannot be read: ${why}.`);
  return true;
}

/** Points problems at the files on disk, each once. */
export function onDisk(problems: Problem[], paths: Sources['paths'] = {}): Problem[] {
  const placed = problems.map((problem) => ({ ...problem, file: paths[problem.file] ?? problem.file }));
  return [...new Map(placed.map((problem) => [describeProblem(problem), problem])).values()];
}

/** Faults in a line's files, each with its place on disk. */
export class LineError extends UsageError {
  constructor(readonly problems: Problem[]) {
    super(problems.map(describeProblem).join('\n'));
  }
}

export const refusalOf = (problems: Problem[], paths?: Sources['paths']) => new LineError(onDisk(problems, paths));
