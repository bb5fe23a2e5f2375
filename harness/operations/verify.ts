import * as z from 'zod';
import { readGivenKeys } from '../ledger/given-keys.ts';
import { UsageError } from '../system/errors.ts';
import { flag, ofRun, operation, optionalText } from './operation.ts';

export type { RangeCheck } from '../engine/proof/check-range.ts';
export type { Recheck } from '../engine/recheck.ts';
export type { ProofCheck } from './verify/proof.ts';
export type { RunCheck } from './verify/run.ts';

const shape = {
  ...ofRun,
  range: optionalText,
  proof: optionalText,
  key: z.array(z.string()).default([]),
  offline: flag,
};

export default operation(shape, async (input, surface) => {
  const { cwd, signal } = surface;
  const { run, range, proof, offline } = input;
  if ([run, range, proof].filter((one) => one !== undefined).length > 1) {
    throw new UsageError('Verify one thing at a time: a run, a --range or a --proof.');
  }
  const keys = readGivenKeys(input.key, cwd);
  if ((range ?? proof) !== undefined && keys.length === 0) {
    throw new UsageError(
      'Say whose signature to trust, with --key PUBLIC. `dark-factory key` prints it on the machine that signs.',
    );
  }
  if (range !== undefined) {
    const { openObjects } = await import('../system/repository.ts');
    const { checkRange } = await import('../engine/proof/check-range.ts');
    return checkRange(await openObjects(cwd), range, keys, { offline, signal });
  }
  if (proof !== undefined) return (await import('./verify/proof.ts')).verifyProof(cwd, proof, keys);
  return (await import('./verify/run.ts')).verifyRun(surface, input, keys);
});
