import { findLine } from '../engine/line/folders.ts';
import { tellOfMove } from '../engine/line/other-lines.ts';
import { hasRuns, readRun, startedRuns } from '../engine/runs.ts';
import { messageOf } from '../system/errors.ts';
import { flag, ofRun, operation } from './operation.ts';
import { standingOf } from './standing.ts';
import { targetRun } from './target.ts';

export default operation({ ...ofRun, all: flag }, (input, surface) => {
  const line = findLine(surface.cwd, input.line);
  const readable = (folder: string) => {
    try {
      return standingOf(readRun(line, folder));
    } catch (error) {
      surface.notice(messageOf(error));
      return [];
    }
  };
  if (!input.all && (input.run || hasRuns(line))) return standingOf(targetRun(input, surface));
  tellOfMove(line, surface);
  if (input.all) return { runs: startedRuns(line).flatMap(readable) };
  return { run: null, state: null, step: null, branch: null, reason: null, tasks: [] };
});
