import { createHash, generateKeyPairSync } from 'node:crypto';

const ALPHANUMERIC = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';

/** Random-looking text that is the same on every run. Tests make their secrets, so that the repository holds none. */
export const drawn = (length, seed = '', letters = ALPHANUMERIC) =>
  [...createHash('shake256', { outputLength: length }).update(`${length}${seed}`).digest()]
    .map((byte) => letters[byte % letters.length])
    .join('');

export const githubToken = (seed = '') => `ghp_${drawn(36, seed)}`;

export const privateKey = (type = 'ec') =>
  generateKeyPairSync(type, { namedCurve: 'P-384', modulusLength: 1024 }).privateKey.export({
    type: 'pkcs8',
    format: 'pem',
  });
