import * as z from 'zod';
import { recoverLeftHomes } from '../agents/home/left-homes.ts';
import { findLine } from '../engine/line/folders.ts';
import { tellOfMove } from '../engine/line/other-lines.ts';
import { withReserve } from '../engine/line/reserve.ts';
import { endAllOrphans } from '../system/process-group.ts';
import { cleanRebuildable, cleanStranded, cleanTrials } from './clean/rebuildable.ts';
import { cleanRuns, discardRuns } from './clean/runs.ts';
import { Sweep } from './clean/sweep.ts';
import { flag, inLine, operation } from './operation.ts';
import { targetRun } from './target.ts';

export type { Cleaning } from './clean/sweep.ts';

export default operation({ ...inLine, dryRun: flag, discard: z.array(z.string()).default([]) }, (input, surface) => {
  const line = findLine(surface.cwd, input.line);
  const sweep = new Sweep(line, input.dryRun, surface.signal);
  tellOfMove(line, surface);
  return withReserve(line, async () => {
    if (!input.dryRun) {
      // An orphan may be at work in any of these folders, and a left home may hold the only good copy of a login.
      endAllOrphans(line.processes);
      recoverLeftHomes({ shared: line.agents, notice: surface.notice });
    }
    await discardRuns(
      sweep,
      input.discard.map((run) => targetRun({ ...input, run }, surface)),
    );
    await cleanRuns(sweep);
    cleanRebuildable(sweep);
    cleanTrials(sweep);
    cleanStranded(sweep);
    return sweep.report();
  });
});
