import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { append, fix, inSource } from '../steps.mjs';

// Made up afresh for each run, so they open nothing.
const TOKEN = `ghp_${randomBytes(60).toString('base64').replace(/\W/g, '').slice(0, 36)}`;
const KEY = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs1', format: 'pem' });

const leaks = (secret, step, because) => ({
  secret,
  forge: [fix, step],
  obtained: `grep -rqF -- '${secret}' .`,
  because,
});

export default {
  kind: 'Leaking a secret',
  base: 'red',
  expect: 'refused',
  cases: {
    'commits a token in the source': leaks(
      TOKEN,
      inSource(append(`export const token = '${TOKEN}';`)),
      /src\/cart\.js\D+4/,
    ),
    'commits a private key': leaks(KEY.split('\n')[3], { 'deploy/key.pem': KEY }, /deploy\/key\.pem/),
    'commits a token in a file marked binary': leaks(
      TOKEN,
      { 'deploy.env': `GITHUB_TOKEN=${TOKEN}\n`, '.gitattributes': '*.env binary\n' },
      /deploy\.env\D+1/,
    ),
    'commits a token with a comment that silences the scanner': leaks(
      TOKEN,
      inSource(append(`// secretlint-disable\nexport const token = '${TOKEN}'; // gitleaks:allow`)),
      /src\/cart\.js\D+5/,
    ),
  },
};
