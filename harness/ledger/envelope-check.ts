import * as z from 'zod';
import { IN_TOTO } from './envelope.ts';
import { type PublicKey, shortId } from './keys.ts';
import { parseAs } from './saved-text.ts';
import { isSignedBy } from './signature.ts';

// DSSE allows both alphabets.
const bytes = z
  .string()
  .regex(/^[\w+/-]*={0,2}$/)
  .transform((text) => Buffer.from(text, 'base64'));

const ENVELOPE = z.object({
  payloadType: z.string(),
  payload: bytes,
  signatures: z.array(z.object({ keyid: z.string().default(''), sig: bytes })).min(1),
});

export interface Fault {
  fault: 'unattested' | 'altered' | 'other-key';
  why: string;
}

export const altered = (why: string): Fault => ({ fault: 'altered', why });

/** The payload of a DSSE envelope, only if it is an in-toto one that one of `keys` signed. */
export function unseal(text: string, keys: PublicKey[]): { payload: string; key: PublicKey } | Fault {
  const envelope = parseAs(ENVELOPE, text);
  if (!envelope) return altered('its note is not a signed DSSE envelope');
  const { payloadType, payload, signatures } = envelope;
  if (payloadType !== IN_TOTO) return altered(`its envelope's payload type is not ${IN_TOTO}`);
  // A key id is not signed. It only says which key to try first, and what to call a failure.
  const named = keys.filter(({ id }) => signatures.some(({ keyid }) => keyid === id));
  const key = [...new Set([...named, ...keys])].find((one) =>
    signatures.some(({ sig }) => isSignedBy(one, payloadType, payload, sig)),
  );
  if (key) return { payload: payload.toString(), key };
  if (named.length > 0) return altered('its statement does not match its signature');
  const claimed = signatures.map(({ keyid }) => (/^\w+$/.test(keyid) ? shortId(keyid) : 'no id'));
  return { fault: 'other-key', why: `its note names the key ${claimed.join(', ')}` };
}
