import { findLine } from '../../engine/line/folders.ts';
import { tellOfMove } from '../../engine/line/other-lines.ts';
import { checkRunProof } from '../../engine/proof/check-run.ts';
import type { Signing } from '../../engine/proof/signing.ts';
import { type Recheck, recheckRun } from '../../engine/recheck.ts';
import { findRun } from '../../engine/runs.ts';
import type { PublicKey } from '../../ledger/keys.ts';
import type { Surface } from '../operation.ts';

export type RunCheck = Recheck & Partial<Signing> & { ok: boolean; folder: string };

export async function verifyRun(
  surface: Surface,
  named: { line?: string; run?: string },
  keys: PublicKey[],
): Promise<RunCheck> {
  const line = findLine(surface.cwd, named.line);
  tellOfMove(line, surface);
  const folder = findRun(line, named.run);
  let signing: Signing | undefined;
  const rechecked = await recheckRun(folder, async (sound) => {
    signing = await checkRunProof({ ...sound, line }, keys);
  });
  return { ok: signing?.problems.length === 0, folder, ...rechecked, ...signing };
}
