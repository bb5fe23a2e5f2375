import { existsSync } from 'node:fs';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { listFolder, remove, writeWhole } from '../../system/files.ts';
import { endAllOrphans } from '../../system/process-group.ts';
import { startOf } from '../../system/process-identity.ts';
import { sha256 } from '../../system/text.ts';
import type { AgentCall } from '../call.ts';
import { LoginCopy, type LoginPaths } from './login-copy.ts';
import { settleLoginsNow } from './login-keeper.ts';
import { parseObject, readIfThere } from './real-home.ts';

/** A private home that is in use. It names files, and holds no secret. */
interface HomeRecord {
  /** The folders that hold copies of secrets. */
  folders: string[];
  logins: LoginPaths[];
  /** Where its owner notes the processes that it starts. */
  groups?: string;
}

const recordsIn = (shared: string) => join(shared, 'homes');

/** Lets a later process finish for this one, should it be killed. Returns what removes the folders and the record. */
export function recordHome(shared: string, home: HomeRecord): () => void {
  const name = [process.pid, startOf(process.pid), sha256(home.folders.join()).slice(0, 16)].join('@');
  const file = join(recordsIn(shared), name);
  writeWhole(file, JSON.stringify({ ...home, host: hostname() }));
  return () => [...home.folders, file].forEach(remove);
}

/** Saves each login that was refreshed in a home whose owner has died, and removes that home. */
export function recoverLeftHomes(context: Pick<AgentCall, 'shared' | 'notice'>): void {
  for (const name of listFolder(recordsIn(context.shared))) {
    const [pid, started] = name.split('@');
    if (!started || startOf(Number(pid)) === started) continue;
    const file = join(recordsIn(context.shared), name);
    const record = parseObject<HomeRecord & { host: string }>(readIfThere(file)?.toString());
    const { folders = [], logins = [], groups, host = hostname() } = record ?? {};
    // On another machine the owner may be alive, so its logins are saved and its home is left to it.
    const mayBeInUse = host !== hostname() && folders.some(existsSync);
    // Another line's orphan could otherwise refresh once more.
    if (groups && !mayBeInUse) endAllOrphans(dirname(groups));
    const copies = logins.flatMap((paths) => LoginCopy.leftAt(paths) ?? []);
    settleLoginsNow(copies, context);
    if (!mayBeInUse) [...folders, file].forEach(remove);
  }
}
