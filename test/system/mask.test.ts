import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { keepSecret, mask, maskLog } from '../../harness/system/mask.ts';
import { runProcess } from '../../harness/system/process.ts';
import { credentialsOf, isWorthKeeping } from '../../harness/system/secrets/credentials.ts';
import { eventually } from '../support/project.ts';
import { drawn, githubToken, privateKey } from '../support/secrets.ts';
import { scratch } from './support.ts';

const HEX = '0123456789abcdef';
const TOKEN = githubToken();

function masked(content) {
  const log = join(scratch(), 'a.log');
  fs.writeFileSync(log, content);
  maskLog(log);
  return fs.readFileSync(log, 'utf8');
}

test.each([
  ['AKIA', drawn(16, '', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567')],
  ['aws_secret_access_key = ', drawn(40)],
  ['"SecretAccessKey": "', drawn(40)],
  ['ghs_', drawn(36)],
  ['github_pat_', `${drawn(22)}_${drawn(59)}`],
  ['glpat-', drawn(20)],
  ['xoxb-', `2847193056-9182736450192-${drawn(24)}`],
  ['https://hooks.slack.com/services/', `T04KD82LQ/B07PX31MZ/${drawn(24)}`],
  ['sk_live_', drawn(24)],
  ['AIza', drawn(35)],
  ['npm_', drawn(36)],
  ['pypi-AgE', drawn(150)],
  ['sk-', drawn(48)],
  ['sk-proj-', `${drawn(60)}_${drawn(90)}`],
  ['sk-ant-api03-', `${drawn(93)}AA`],
  ['hf_', drawn(34, '', 'ABCDEFGHIJKLMNOPqrstuvwxyz')],
])('a token that starts %s is masked wherever it stands', (prefix, body) => {
  for (const before of ['', 'key=', '"', 'line\\n', '\x1b[32m', '?a%3D', 'é ']) {
    const result = mask(`${before}${prefix}${body}" end`);
    expect(result).toMatch(/REDACTED" end$/);
    expect(result).not.toContain(body.slice(0, 8));
    expect(mask(result)).toBe(result);
  }
});

test('only the password of a URL is masked', () => {
  expect(mask(`postgres://app:${drawn(14)}@db.acme.io:5432/app`)).toBe('postgres://app:REDACTED@db.acme.io:5432/app');
  expect(mask(`redis://:${drawn(20)}@localhost`)).toBe('redis://:REDACTED@localhost');
});

test.each([
  ['a file', (pem) => pem],
  ['CRLF', (pem) => pem.replaceAll('\n', '\r\n')],
  ['a patch', (pem) => pem.replace(/^/gm, '+')],
  ['JSON', (pem) => JSON.stringify({ pem })],
  ['joined strings', (pem) => pem.replace(/^.+/gm, '  "$&\\n" +')],
  ['a log that stops short', (pem) => pem.replace(/^/gm, '12:00:01 info ').replace(/-----END.*/, '')],
])('a private key in %s is masked, and the lines stay', (_, layOut) => {
  const pem = privateKey('rsa');
  const result = mask(layOut(pem));
  for (const line of pem.split('\n').filter(({ length }) => length === 64))
    expect(result).not.toContain(line.slice(20, 40));
  expect(result.split('\n')).toHaveLength(layOut(pem).split('\n').length);
  expect(mask(result)).toBe(result);
});

test.each([
  'AKIAIOSFODNN7EXAMPLE',
  'aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY',
  'postgres://user:password@localhost/db',
  'postgres://app:devpass123@db:5432/app',
  'amqp://guest:$RABBIT_PASSWORD2@mq.acme.io',
  'https://user:p%40ssw0rd@acme.io',
  `sk-${'x'.repeat(48)}`,
  `ghp_${'0'.repeat(36)}`,
  'sk-ant-api03-put-the-key-from-the-console-here',
  'a-task-proj-that-has-a-long-name-and-number-12345678901',
  `sk_test_${drawn(24)}`,
  `"integrity": "sha512-${drawn(20)}AKIA${drawn(16).toUpperCase()}/${drawn(45)}=="`,
  `commit ${drawn(40, '', HEX)} secret_key: ${drawn(40, '', HEX)} ${randomUUID()}`,
  `if (pem.startsWith('-----BEGIN PRIVATE KEY-----')) return parseTheUnencryptedPrivateKeyInformationBlock(pem);`,
  `-----BEGIN PRIVATE KEY-----\n${drawn(64)}\n...\n-----END PRIVATE KEY-----`,
  `-----BEGIN CERTIFICATE-----\n${drawn(64)}\n${drawn(64, 'b')}\n-----END CERTIFICATE-----`,
])('%j is no secret', (text) => {
  expect(mask(text)).toBe(text);
});

test.each([
  ['DEPLOY_TOKEN', 'correct-horse-battery', true],
  ['PGPASSWORD', 'tr0ub4dor', true],
  ['SECRET_KEY_BASE', drawn(64, '', HEX), true],
  ['AWS_SECRET_ACCESS_KEY', `/${drawn(39)}`, true],
  ['HEROKU_API_KEY', randomUUID(), true],
  ['_authToken', drawn(20), true],
  ['DATABASE_URL', 'postgres://app:devpass99z@db/app', true],
  ['NODE_ENV', 'test', false],
  ['API_KEY', 'dummy', false],
  ['API_KEY', 'sk-test-key-1234567890', false],
  ['DB_PASSWORD', 'postgres', false],
  ['SSH_KEY', '/home/me/.ssh/id_ed25519', false],
  ['GOOGLE_APPLICATION_CREDENTIALS', 'config/account-2.json', false],
  ['TOKEN_URL', 'https://login.acme.io/oauth2/token', false],
  ['SESSION_KEY', 'shop.session.v2', false],
  ['CACHE_KEY', drawn(40, '', HEX), false],
  ['GITHUB_SHA', drawn(40, '', HEX), false],
  ['GIT_AUTHOR_EMAIL', 'someone42@acme.io', false],
  ['MAX_TOKENS', '1000000000000', false],
])('%s=%s is a credential: %s', (name, value, isOne) => {
  expect(credentialsOf(name, value).some(isWorthKeeping)).toBe(isOne);
});

test('a kept value is masked plain, escaped, URL-encoded and in base64', () => {
  const value = `né "${drawn(18, 'kept')}"/+\\`;
  keepSecret([value, 'short', 'test-api-key']);
  expect(mask(`a ${value} b ${encodeURIComponent(value)} short test-api-key`)).toBe(
    'a REDACTED b REDACTED short test-api-key',
  );
  for (const user of ['', 'u:', 'us:', 'use:'])
    expect(mask(Buffer.from(user + value).toString('base64'))).toMatch(/^.{0,6}REDACTED.{0,4}$/);
  expect(masked(`é ${value}\n`)).toMatch(/^é REDACTED_+\n$/);
  expect(JSON.parse(JSON.parse(masked(JSON.stringify(JSON.stringify({ value }))))).value).toMatch(/^REDACTED_+$/);
});

test('a log of JSON lines stays JSON, and as long as it was', () => {
  const [value, pem] = [`n${drawn(20, 'json')}`, privateKey()];
  keepSecret([value]);
  const log = `${JSON.stringify({ text: `a\n${TOKEN}\n${value.slice(1)}\n${pem}`, usd: 2 })}\n`;
  const result = masked(log);
  expect(result).toHaveLength(log.length);
  expect(JSON.parse(result).usd).toBe(2);
  for (const part of [TOKEN, value.slice(1), pem.split('\n')[2]]) expect(result).not.toContain(part.slice(4, 16));
});

test.each([1, 20, 16_384, 16_390, 16_448])(
  'a secret that starts %i bytes before the end of a piece is masked',
  (back) => {
    const [before, after] = [' '.repeat(2 ** 20 - back), ' '.repeat(20_000)];
    const result = masked(before + TOKEN + after);
    expect([result.indexOf('R'), result.trim()]).toEqual([before.length, 'REDACTED'.padEnd(TOKEN.length, '_')]);
  },
);

test('a clean log is not written to, and a link is not followed', () => {
  const [log, link, other] = ['log', 'link', 'other'].map((name) => join(scratch(), name));
  fs.writeFileSync(log, Buffer.from([255, 0, 254, 10, 200, 1, 2, 3, 4]));
  fs.utimesSync(log, 1, 1);
  fs.writeFileSync(other, TOKEN);
  fs.symlinkSync(other, link);
  for (const path of [log, link, `${log}.missing`]) maskLog(path);
  expect([fs.statSync(log).mtimeMs, fs.readFileSync(other, 'utf8')]).toEqual([1000, TOKEN]);
});

test('a secret that the tail would cut is masked, and so is the log of an aborted process', async () => {
  const [cwd, stop] = [scratch(), new AbortController()];
  const log = join(cwd, 'log');
  const run = (line) =>
    runProcess({ command: ['sh', '-c', line], cwd, env: { PATH: process.env.PATH, TOKEN }, log, signal: stop.signal });
  expect((await run('printf "%s%15980s" "$TOKEN" end')).output).toMatch(/left out]\n_+ +end$/);
  const aborted = run('echo "said $TOKEN"; sleep 30');
  await eventually(() => fs.readFileSync(log, 'utf8').includes('said'));
  stop.abort(new Error('Stop.'));
  await expect(aborted).rejects.toThrow('Stop.');
  expect(fs.readFileSync(log, 'utf8')).toMatch(/^said REDACTED_+\n/);
});

test('two tokens with nothing between them are both masked', () => {
  expect(mask(`${githubToken('a')}${githubToken('b')} next`)).toBe('REDACTED next');
});
