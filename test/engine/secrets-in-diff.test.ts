import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { secretsAdded } from '../../harness/engine/secrets/in-diff.ts';
import { drawn, githubToken, privateKey } from '../support/secrets.ts';
import { scratch, sh } from '../system/support.ts';

/** What `change` adds to `base`. A file is its content, `{ target }` for a link, or null to remove it. */
function added(base, change, copied = {}) {
  const root = scratch();
  function write(files) {
    for (const [name, content] of Object.entries(files)) {
      const path = join(root, name);
      fs.mkdirSync(dirname(path), { recursive: true });
      if (content === null) fs.rmSync(path);
      else if (content.target) fs.symlinkSync(content.target, path);
      else fs.writeFileSync(path, content);
    }
  }
  write(base);
  const fork = sh(root, 'git init -q; git add -A; git write-tree');
  write(change);
  const tree = sh(root, 'git add -A; git write-tree');
  write(copied);
  const config = { agents: {}, copy: Object.keys(copied).map((path) => path.split('/')[0]) };
  return secretsAdded(
    { repository: { root, gitDir: `${root}/.git` }, config, signal: new AbortController().signal },
    fork,
    tree,
  );
}

const onLine3 = (seed, end = '\n') => ['上 one', '', `token = "${githubToken(seed)}"`, ''].join(end);

test('a secret is named by file and line, however the file is saved or marked', async () => {
  const change = {
    '.gitattributes': '* -diff\n*.bin binary\n',
    '.secretlintrc.json': '{ "rules": [] }',
    'appended.txt': Buffer.concat([Buffer.from('\ufeffa\nb\n', 'utf16le'), Buffer.from(` ${githubToken('a')}`)]),
    'be.txt': Buffer.from(`\ufeff${onLine3('be')}`, 'utf16le').swap16(),
    'bom crlf é.txt': `\ufeff${onLine3('bom', '\r\n')}`,
    'data.bin': `\0\x01\n\nname\0${githubToken('bin')}\0`,
    'disabled.js': `// secretlint-disable\n\n${githubToken('off')} // secretlint-disable-line gitleaks:allow`,
    'le.txt': Buffer.from(`\ufeff${onLine3('le', '\r\n')}`, 'utf16le'),
    'unmarked.txt': Buffer.from(`a\nb\n${githubToken('no mark')}\n`, 'utf16le'),
  };
  const named = Object.keys(change).slice(2);
  expect(await added({}, change)).toEqual(named.map((path) => `${path}:3 (GitHub token)`));
});

test('keys, links, odd names and huge files are searched, and no value is told', async () => {
  const found = await added(
    {},
    {
      'a\nb: "c"': githubToken('odd'),
      'big.min.js': `${'x=1;\n'.repeat(600_000)}${'f(a);'.repeat(600_000)}"${githubToken('big')}"`,
      empty: '',
      'id.pem': `# Mine\n${privateKey('ed25519')}`,
      link: { target: `/srv/${githubToken('link')}` },
      [`z-${githubToken('name')}.txt`]: 'plain',
    },
  );
  expect(found).toEqual([
    '"a\\nb: \\"c\\"":1 (GitHub token)',
    'big.min.js:600001 (GitHub token)',
    'id.pem:2 (private key)',
    'link:1 (GitHub token)',
    "z-REDACTED.txt:1 (GitHub token, in the file's name)",
  ]);
});

test('a secret of the base may be moved, copied or laid out anew, but not replaced', async () => {
  const [moved, copied, pem] = [githubToken('moved'), githubToken('copied'), privateKey()];
  const base = { old: moved, stays: copied, 'a.pem': pem, 'b.pem': privateKey() };
  const change = {
    old: null,
    new: `\n${moved}\n${copied}`,
    'key.json': JSON.stringify({ pem }),
    'b.pem': privateKey(),
  };
  expect(await added(base, change)).toEqual(['b.pem:1 (private key)']);
});

test('the values in copied files refuse in any encoding, and their plain settings do not', async () => {
  const [password, key, nested, shared] = ['password', 'key', 'nested', 'shared'].map((seed) => drawn(22, seed));
  const copied = {
    '.env.test': `\ufeffNODE_ENV=test\r\nexport DB_PASSWORD="${password}/+" # mine\r\nAPI_KEY=test-key\r\nJWT_SECRET=${shared}\r\n`,
    'local/master.key': `${key}\n`,
    'local/app.json': JSON.stringify({ mail: { host: 'mail.acme.io', apiKey: nested } }),
  };
  const lines = ['test test-key mail.acme.io', shared, encodeURIComponent(`${password}/+`), btoa(`me:${key}`), nested];
  expect(await added({ '.env.example': shared }, { 'a.js': lines.join('\n') }, copied)).toEqual([
    'a.js:3 (the value of DB_PASSWORD in .env.test)',
    'a.js:4 (the content of local/master.key)',
    'a.js:5 (the value of apiKey in local/app.json)',
  ]);
});
