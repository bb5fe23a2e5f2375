import { createPublicKey, type KeyObject } from 'node:crypto';
import { sha256 } from '../system/text.ts';

export interface PublicKey {
  /** The SHA-256 of its DER form. */
  id: string;
  /** That form in base64: the body of its PEM. */
  text: string;
  object: KeyObject;
}

export interface SigningKey extends PublicKey {
  secret: KeyObject;
}

export function publicKeyOf(object: KeyObject): PublicKey {
  const der = object.export({ type: 'spki', format: 'der' });
  return { id: sha256(der), text: der.toString('base64'), object };
}

/** Undefined unless `text` is exactly an Ed25519 key's. */
export function decodeKey(text: string): PublicKey | undefined {
  try {
    const key = publicKeyOf(createPublicKey({ key: Buffer.from(text, 'base64'), type: 'spki', format: 'der' }));
    return key.object.asymmetricKeyType === 'ed25519' && key.text === text ? key : undefined;
  } catch {
    return undefined;
  }
}

export const pemOf = ({ object }: PublicKey) => object.export({ type: 'spki', format: 'pem' }) as string;

export const shortId = (id: string): string => id.slice(0, 16);
