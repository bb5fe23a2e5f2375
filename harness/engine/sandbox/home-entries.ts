import { homedir } from 'node:os';
import { join } from 'node:path';
import { MECHANISM, TEMPORARY } from '../../system/sandbox/confinement.ts';
import { isWithin, namesIn, placeOf } from '../../system/sandbox/paths.ts';
import { socketFolders } from '../../system/sandbox/sockets.ts';

const MOST_ENTRIES = 300;

/**
 * A mask falls off a file that is replaced, as an agent's settings and a shell's history often are. So for a long call
 * the home is hidden, and its entries shown one by one. Undefined if that cannot be done, or would take too long.
 */
export function homeByEntries(writable: string[]): { home: string; entries: string[] } | undefined {
  const home = placeOf(homedir());
  const names = namesIn(home);
  const isFit = home !== '/' && names.length <= MOST_ENTRIES && !writable.some((folder) => isWithin(home, folder));
  if (MECHANISM !== 'bubblewrap' || !isFit) return undefined;
  // A link to /tmp or /run must not open that.
  const closed = [...TEMPORARY, ...socketFolders()];
  const leadsOut = (real: string) => !isWithin(real, home) && closed.some((folder) => isWithin(real, folder));
  return { home, entries: names.map((name) => join(home, name)).filter((path) => !leadsOut(placeOf(path))) };
}
