import * as z from 'zod';
import { canonicalJson } from './canonical.ts';
import { decodeKey, type PublicKey, shortId } from './keys.ts';
import { provesConsistency, provesInclusion } from './merkle-check.ts';
import { isHeadSignedBy } from './signed-head.ts';

export const HEAD = z.object({ size: z.int(), root: z.string() });

const common = {
  head: HEAD.extend({ run: z.string(), key: z.string(), signature: z.string() }),
  path: z.array(z.string()),
};

/** What `dark-factory prove` prints. */
export const PROOF = z.discriminatedUnion('proof', [
  z.object({ proof: z.literal('inclusion'), entry: z.looseObject({ seq: z.int(), type: z.string() }), ...common }),
  z.object({ proof: z.literal('consistency'), earlier: HEAD, ...common }),
]);

export type Proof = z.output<typeof PROOF>;

/** Why `proof` does not hold under `keys`, or undefined if it does. */
export function flawIn(proof: Proof, keys: PublicKey[]): string | undefined {
  const { head, path } = proof;
  const key = keys.find(({ text }) => text === head.key);
  if (!key) return `Its head is signed by another key, ${shortId(decodeKey(head.key)?.id ?? 'unknown')}.`;
  if (!isHeadSignedBy(head, key)) return 'Its head does not match its signature.';
  if (proof.proof === 'consistency') {
    return provesConsistency(proof.earlier, head, path)
      ? undefined
      : 'The signed ledger does not extend the earlier one.';
  }
  const isIncluded = provesInclusion(Buffer.from(canonicalJson(proof.entry)), proof.entry.seq - 1, path, head);
  return isIncluded ? undefined : 'The signed ledger does not hold that record.';
}
