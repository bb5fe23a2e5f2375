import { asStored, canonicalJson } from './canonical.ts';
import type { SigningKey } from './keys.ts';
import { signPayload } from './signature.ts';

export const IN_TOTO = 'application/vnd.in-toto+json';

/** An in-toto statement in a DSSE envelope, on one line. envelope-check.ts opens it. */
export function seal(statement: unknown, key: SigningKey): string {
  const payload = Buffer.from(canonicalJson(asStored(statement)));
  const sig = signPayload(key, IN_TOTO, payload).toString('base64');
  return canonicalJson({
    payloadType: IN_TOTO,
    payload: payload.toString('base64'),
    signatures: [{ keyid: key.id, sig }],
  });
}
