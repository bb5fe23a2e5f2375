import { findLine } from '../engine/line/folders.ts';
import { recheckRun } from '../engine/recheck.ts';
import { findRun } from '../engine/runs.ts';
import { ofRun, operation } from './operation.ts';

export type { Recheck } from '../engine/recheck.ts';

export default operation(ofRun, async (input, { cwd }) => {
  const folder = findRun(findLine(cwd, input.line), input.run);
  const result = await recheckRun(folder);
  return { ok: result.problems.length === 0, folder, ...result };
});
