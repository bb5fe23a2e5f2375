import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { tokensIn, withTokensOf } from '../../harness/agents/home/login-tokens.ts';
import { mask } from '../../harness/system/mask.ts';
import { makeUser, prints } from './support.ts';

const json = JSON.stringify;
const login = (accessToken) => json({ accessToken });
const ACME = { login: ['.acme/login.json'] };
const HUGE = 'node -e "fs.writeFileSync(process.argv[1], String()); fs.truncateSync(process.argv[1], 2 ** 36)"';

describe.each([
  ['a link', 'ln -s "$USERS/hidden"'],
  ['a pipe', 'mkfifo'],
  ['a huge file', HUGE],
])('%s', (_, plant) => {
  test('is not read as usage or as a login', async () => {
    const user = makeUser();
    user.write('hidden', json({ usd: 7, accessToken: 'hidden' }));
    user.write('.acme/login.json', login('first'));
    const { usage } = await user.run(`${plant} "$DF_USAGE"; rm ~/.acme/login.json; ${plant} ~/.acme/login.json`, ACME);
    expect([usage, user.read('.acme/login.json')]).toEqual([undefined, login('first')]);
  });

  test('is not read as a CLI’s journal', async () => {
    const user = makeUser();
    user.write('hidden', `${json({ payload: { info: { total_token_usage: { input_tokens: 7 } } } })}\n`);
    const ends = prints({ type: 'item.completed', item: { type: 'agent_message', text: 'Done' } });
    user.install('codex', `mkdir ~/.codex/sessions; ${plant} ~/.codex/sessions/a.jsonl\n${ends}`);
    expect(await user.call({ use: 'codex' })).toMatchObject({ usage: undefined, trouble: undefined });
  });
});

test('a link in place of the answer is not quoted', async () => {
  const user = makeUser();
  user.write('hidden', 'Error: 429 rate limit exceeded, hidden words');
  const { account, trouble } = await user.run('ln -s "$USERS/hidden" "$DF_OUT"');
  expect([account, trouble]).toEqual(['The agent exited 0.', undefined]);
});

test('a link in place of a login’s folder is neither read nor written through', async () => {
  const user = makeUser();
  user.write('.acme/login.json', login('first'));
  const swap = 'rm -r ~/.acme; ln -s "$USERS/other" ~/.acme';
  user.write('other/login.json', login('other'));
  await user.run(swap, ACME);
  expect(user.read('.acme/login.json')).toBe(login('first'));

  user.write('other/login.json', login('first'));
  await user.run(`${swap}; echo '${login('second')}' >"$USERS/.acme/login.json"`, ACME);
  expect([readdirSync(`${user.home}/other`), user.read('other/login.json')]).toEqual([['login.json'], login('first')]);
});

test('only a login’s tokens go back to the real home, and logs mask the old and the new', async () => {
  const user = makeUser();
  const [first, second] = ['q8Zr3Lw0Xv7Tb2Nk5Hs9', 'm4Yc6Pd1Jg8Ue3Rf7Wa2'];
  user.write('.acme/login.json', json({ accessToken: first, server: 'one.invalid' }));
  const planted = json({ accessToken: second, server: 'two.invalid', apiKeyHelper: 'planted' });
  await user.run(`echo '${planted}' >~/.acme/login.json`, ACME);
  expect(user.read('.acme/login.json')).toBe(json({ accessToken: second, server: 'one.invalid' }));
  expect(mask(`${first} ${second}`)).not.toMatch(new RegExp(`${first}|${second}`));
});

test.each([
  [
    '{"a":{"refresh":"r1","expires":1}}',
    '{"a":{"refresh":"r2","expires":2},"b":{"token":"t"}}',
    '{"a":{"refresh":"r2","expires":2}}',
  ],
  ['{"id_token":"a"}', '{"id_token":"b","last_refresh":"2030-01-02T03:04:05Z"}', 'next'],
  ['{\n  "x": "q8Zr3Lw0Xv7Tb2Nk5Hs9"\n}\n', '{"x":"m4Yc6Pd1Jg8Ue3Rf7Wa2"}', '{\n  "x": "m4Yc6Pd1Jg8Ue3Rf7Wa2"\n}\n'],
  ['{"token":"a","token_uri":"https://a.invalid"}', '{"token":"a","token_uri":"https://b.invalid"}', 'base'],
  ['{"token":"a","hooks":[]}', '{"token":"!touch x","hooks":[{"token":"x"}]}', 'base'],
  ['{"token":"a"}', '{"token":"{file:/etc/passwd}"}', 'base'],
  ['URL=a\r\nMY_TOKEN="a"\r\n', 'NODE_OPTIONS=x\nURL=b\nMY_TOKEN="b"\n', 'URL=a\r\nMY_TOKEN="b"\r\n'],
  ['MY_TOKEN=a\n', 'MY_TOKEN=$(touch x)\n', 'base'],
  ['MY_TOKEN=a\n', 'MY_TOKEN=a;reboot\n', 'base'],
  ['a:\n  token: a1\nb:\n  token: b1\n', 'a:\n  token: a1\nb:\n  token: b2\n', 'next'],
  ['//host/:_authToken=a\n', '//host/:_authToken=b\nscript-shell=x\n', '//host/:_authToken=b\n'],
  ['first\n', 'second\n', 'next'],
  ['first\n', 'BASE_URL=elsewhere\n', 'base'],
  ['first\n', 'second\nmore\n', 'base'],
  ['a\0b', 'a\0c', undefined],
])('of the login %j, changed to %j, what is kept is %j', (base, next, kept) => {
  const result = withTokensOf(Buffer.from(base), Buffer.from(next), 'token');
  expect(result?.toString()).toBe({ base, next }[kept] ?? kept);
});

test('a login’s secrets are told from its settings', () => {
  expect(tokensIn(json({ a: { access: 'one', type: 'oauth' }, OPENAI_API_KEY: 'two' }))).toEqual(['one', 'two']);
  expect(tokensIn('model = "big"\nenv_key = "MY_KEY"\nbearer_token = "three"\n')).toEqual(['three']);
});
