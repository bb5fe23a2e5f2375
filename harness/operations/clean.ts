import { recoverLeftHomes } from '../agents/home/left-homes.ts';
import { findLine } from '../engine/line/folders.ts';
import { tellOfMove } from '../engine/line/other-lines.ts';
import { endAllOrphans } from '../system/process-group.ts';
import { cleanRebuildable, cleanStranded, cleanTrials } from './clean/rebuildable.ts';
import { cleanRuns, discardRun } from './clean/runs.ts';
import { Sweep } from './clean/sweep.ts';
import { flag, inLine, operation, optionalText } from './operation.ts';
import { targetRun } from './target.ts';

export type { Cleaning } from './clean/sweep.ts';

export default operation({ ...inLine, dryRun: flag, discard: optionalText }, async (input, surface) => {
  const line = findLine(surface.cwd, input.line);
  const sweep = new Sweep(line, input.dryRun, surface.signal);
  tellOfMove(line, surface);
  if (!input.dryRun) {
    // An orphan may be at work in any of these folders, and a left home may hold the only good copy of a login.
    endAllOrphans(line.processes);
    recoverLeftHomes({ shared: line.agents, notice: surface.notice });
  }
  if (input.discard !== undefined) await discardRun(sweep, targetRun({ ...input, run: input.discard }, surface));
  await cleanRuns(sweep);
  cleanRebuildable(sweep);
  cleanTrials(sweep);
  cleanStranded(sweep);
  return sweep.report();
});
