import { canonicalJson } from './canonical.ts';
import type { PublicKey, SigningKey } from './keys.ts';
import type { Head } from './merkle.ts';
import { isSignedBy, signPayload } from './signature.ts';

const HEAD_TYPE = 'application/vnd.dark-factory.head+json';

export const SIGNATURE_BYTES = 64;

export interface SignedHead extends Head {
  run: string;
  /** The public key, as the body of its PEM. */
  key: string;
  /** In base64. */
  signature: string;
}

const payloadOf = ({ run, size, root }: Head & { run: string }) => Buffer.from(canonicalJson({ run, size, root }));

export function signHead(head: Head & { run: string }, key: SigningKey): SignedHead {
  return { ...head, key: key.text, signature: signPayload(key, HEAD_TYPE, payloadOf(head)).toString('base64') };
}

export function isHeadSignedBy(head: SignedHead, key: PublicKey): boolean {
  const signature = Buffer.from(String(head.signature), 'base64');
  return signature.toString('base64') === head.signature && isSignedBy(key, HEAD_TYPE, payloadOf(head), signature);
}
