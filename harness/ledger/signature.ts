import { sign, verify } from 'node:crypto';
import type { PublicKey, SigningKey } from './keys.ts';

/** DSSE's pre-authentication encoding. With the type signed too, a head can never pass for a statement. */
const encode = (type: string, payload: Buffer) =>
  Buffer.concat([Buffer.from(`DSSEv1 ${Buffer.byteLength(type)} ${type} ${payload.length} `), payload]);

export const signPayload = (key: SigningKey, type: string, payload: Buffer): Buffer =>
  sign(null, encode(type, payload), key.secret);

export const isSignedBy = (key: PublicKey, type: string, payload: Buffer, signature: Buffer): boolean =>
  verify(null, encode(type, payload), key.object, signature);
