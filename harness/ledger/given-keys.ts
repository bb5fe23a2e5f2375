import { existsSync, readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { UsageError } from '../system/errors.ts';
import { decodeKey, type PublicKey } from './keys.ts';
import { decodeSaved } from './saved-text.ts';

// In base64, DER begins the same way for every Ed25519 key of a kind. So a key is found however its PEM was pasted.
const PUBLIC = /MCowBQYDK2VwAyEA[A-Za-z0-9+/]{43}=/g;
const PRIVATE = /PRIVATE KEY|MC4CAQAwBQYDK2VwBCIEI/;
const HOW = '`dark-factory key` prints the public key, on the machine that signs.';

/** The public keys in each of `given`: a file's name, or the text that it would hold. No error repeats that text. */
export const readGivenKeys = (given: string[], cwd: string): PublicKey[] => given.flatMap((one) => keysIn(one, cwd));

function keysIn(given: string, cwd: string): PublicKey[] {
  const path = resolve(cwd, given);
  const isFile = existsSync(path) && !statSync(path).isDirectory();
  const text = isFile ? decodeSaved(readFileSync(path)) : given;
  const source = isFile ? given : 'The text given to --key';
  if (PRIVATE.test(text)) throw new UsageError(`${source} holds a private key, which must stay secret. ${HOW}`);
  const keys = (text.match(PUBLIC) ?? []).flatMap((body) => decodeKey(body) ?? []);
  if (keys.length > 0) return keys;
  const isName = !isFile && /^[^\n]+\.\w{2,4}$/.test(given);
  if (isName) throw new UsageError(`There is no key file ${path}. ${HOW}`);
  throw new UsageError(
    `${source} ${isFile ? 'holds no' : 'is neither a file nor an'} Ed25519 public key in PEM. ${HOW}`,
  );
}
