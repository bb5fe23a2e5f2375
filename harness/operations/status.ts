import { join } from 'node:path';
import { findLine } from '../engine/line/folders.ts';
import { hasStarted, readRun, runNumbers } from '../engine/runs.ts';
import { flag, ofRun, operation } from './operation.ts';
import { standingOf } from './standing.ts';
import { targetRun } from './target.ts';

export default operation({ ...ofRun, all: flag }, (input, surface) => {
  const line = findLine(surface.cwd, input.line);
  const folders = runNumbers(line).map((number) => join(line.runs, String(number)));
  if (input.all) return { runs: folders.filter(hasStarted).map((folder) => standingOf(readRun(line, folder))) };
  if (!input.run && !folders.some(hasStarted))
    return { run: null, state: null, step: null, branch: null, reason: null, tasks: [] };
  return standingOf(targetRun(input, surface));
});
