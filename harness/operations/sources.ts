import { readSources } from '../engine/line/files.ts';
import { DEFAULT_LINE, findLine, LINE_FILE } from '../engine/line/folders.ts';
import { findUp } from '../system/installation.ts';

/** The line's files, or the built-in ones alone where there is no line. */
export const sourcesAt = (cwd: string, named?: string) =>
  readSources(named || findUp(cwd, `${DEFAULT_LINE}/${LINE_FILE}`) ? findLine(cwd, named).folder : undefined);
