import { keepReserve } from '../../engine/line/reserve.ts';
import { hasRoom } from '../../system/disk.ts';
import { ExpectedError } from '../../system/errors.ts';
import type { Plan } from './plan.ts';

/** Refuses a new run on a full disk, before there is anything to resume. */
export function makeRoomFor({ line, repository }: Plan): void {
  const full = [line.runs, repository.gitDir].find((path) => !hasRoom(path));
  const fix = 'Free some space (`dark-factory clean` may help), and try again.';
  if (full) throw new ExpectedError(`No run was started, as the disk that holds ${full} is full. ${fix}`);
  keepReserve(line);
}
