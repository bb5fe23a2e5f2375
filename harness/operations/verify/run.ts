import { findLine } from '../../engine/line/folders.ts';
import { checkRunProof } from '../../engine/proof/check-run.ts';
import type { Signing } from '../../engine/proof/signing.ts';
import { type Recheck, recheckRun } from '../../engine/recheck.ts';
import { findRun } from '../../engine/runs.ts';
import type { PublicKey } from '../../ledger/keys.ts';

export type RunCheck = Recheck & Partial<Signing> & { ok: boolean; folder: string };

export async function verifyRun(
  cwd: string,
  named: { line?: string; run?: string },
  keys: PublicKey[],
): Promise<RunCheck> {
  const line = findLine(cwd, named.line);
  const folder = findRun(line, named.run);
  let signing: Signing | undefined;
  const rechecked = await recheckRun(folder, async (sound) => {
    signing = await checkRunProof({ ...sound, line }, keys);
  });
  return { ok: signing?.problems.length === 0, folder, ...rechecked, ...signing };
}
