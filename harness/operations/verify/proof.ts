import { existsSync, readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { PublicKey } from '../../ledger/keys.ts';
import { flawIn, PROOF, type Proof } from '../../ledger/proof-check.ts';
import { decodeSaved, parseAs } from '../../ledger/saved-text.ts';
import { UsageError } from '../../system/errors.ts';

export type ProofCheck = Proof & { ok: boolean; problems: string[] };

export function verifyProof(cwd: string, file: string, keys: PublicKey[]): ProofCheck {
  const path = resolve(cwd, file);
  if (!existsSync(path) || statSync(path).isDirectory()) throw new UsageError(`There is no file ${path}.`);
  const proof = parseAs(PROOF, decodeSaved(readFileSync(path)));
  if (!proof) throw new UsageError(`${file} is not a proof. Give --proof a file that \`dark-factory prove\` wrote.`);
  const flaw = flawIn(proof, keys);
  return { ok: !flaw, problems: flaw ? [flaw] : [], ...proof };
}
