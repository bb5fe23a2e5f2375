import { findLine } from '../engine/line/folders.ts';
import { tellOfMove } from '../engine/line/other-lines.ts';
import { hasRuns, mapRuns } from '../engine/runs.ts';
import { flag, ofRun, operation } from './operation.ts';
import { standingOf } from './standing.ts';
import { targetRun } from './target.ts';

export default operation({ ...ofRun, all: flag }, (input, surface) => {
  const line = findLine(surface.cwd, input.line);
  if (!input.all && (input.run || hasRuns(line))) return standingOf(targetRun(input, surface));
  tellOfMove(line, surface);
  if (input.all) return { runs: mapRuns(line, surface.notice, standingOf) };
  return { run: null, state: null, step: null, branch: null, reason: null, tasks: [] };
});
