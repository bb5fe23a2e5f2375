import { findLine } from '../engine/line/folders.ts';
import { tellOfMove } from '../engine/line/other-lines.ts';
import { carryOn, closing } from './carry-on.ts';
import { count, flag, inLine, operation, optionalText } from './operation.ts';
import { beginRun } from './start/begin.ts';
import { planRun } from './start/plan.ts';
import { makeRoomFor } from './start/room.ts';

const shape = {
  ...inLine,
  goal: optionalText,
  file: optionalText,
  tasks: optionalText,
  task: optionalText,
  range: optionalText,
  workflow: optionalText,
  jobs: count.default(1),
  wait: flag,
  dryRun: flag,
};

export default operation(shape, async (input, surface) => {
  const line = findLine(surface.cwd, input.line);
  tellOfMove(line, surface);
  const plan = await planRun(line, input, surface.cwd);
  if (input.dryRun) return (await import('./start/dry-run.ts')).describePlan(plan);
  makeRoomFor(plan);
  return closing(await beginRun(plan, surface), (run) => carryOn(run, surface, input.wait));
});
