import { generateKeyPairSync } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { judgeSigning } from '../../harness/engine/proof/signing.ts';
import { readGivenKeys } from '../../harness/ledger/given-keys.ts';
import { KeyStore } from '../../harness/ledger/key-store.ts';
import { pemOf } from '../../harness/ledger/keys.ts';
import { flawIn } from '../../harness/ledger/proof-check.ts';
import { headPath, LEDGER_FORMAT, readLedger, signaturesPath } from '../../harness/ledger/read.ts';
import { LedgerWriter } from '../../harness/ledger/write.ts';
import { UsageError } from '../../harness/system/errors.ts';
import { shellWord } from '../../harness/system/text.ts';
import { buildScript, scratch, sh } from '../system/support.ts';
import { newKey, rewrite, unsigned } from './support.ts';

const [KEY, OTHER] = [newKey(), newKey()];
const RESUMED = { type: 'run.resumed' };

function written(key = KEY) {
  const folder = scratch();
  const writer = new LedgerWriter(folder, key);
  for (const event of [{ type: 'run.started', format: LEDGER_FORMAT, run: '1-goal' }, RESUMED, RESUMED])
    writer.append(event);
  writer.close();
  return { folder, ...readLedger(folder) };
}

describe('a signed ledger', () => {
  const edited = (entries) => entries.with(1, { ...entries[1], usd: 100 });

  test.each([
    [
      'is rewritten under its old signature',
      (f, all, head) => ({ ...head, ...rewrite(f, edited(all)) }),
      'not one of this ledger',
    ],
    [
      'is cut back under its old signature',
      (f, all, head) => ({ ...head, ...rewrite(f, all.slice(0, 2)) }),
      'not one of this ledger',
    ],
    ['is rewritten with no signature', (f, all) => rewrite(f, edited(all)), 'lost its signature'],
    ['has only its signature stripped', (_f, _all, head) => ({ ...head, signature: undefined }), 'lost its signature'],
    ['is signed again by a key that it does not name', (f, all) => rewrite(f, all, OTHER), 'not one of this ledger'],
  ])('is refused when it %s', (_, change, message) => {
    const { folder, entries, signed } = written();
    fs.writeFileSync(headPath(folder), JSON.stringify(change(folder, entries, signed.head)));
    expect(() => readLedger(folder)).toThrow(message);
  });

  test('takes in no record that was added without the key, and keeps no earlier signature', () => {
    const { folder, entries, signed, length } = written();
    rewrite(folder, [...entries, { ...RESUMED, seq: 4, usd: 100 }]);
    fs.writeFileSync(headPath(folder), JSON.stringify(signed.head));
    expect(readLedger(folder)).toMatchObject({ entries, length });
    expect(fs.statSync(signaturesPath(folder)).size).toBe(0);

    const writer = new LedgerWriter(folder, KEY, readLedger(folder));
    const last = writer.append(RESUMED);
    writer.close();
    expect(readLedger(folder).entries).toEqual([...entries, last]);
  });

  test('that an earlier version left unsigned opens, says so, and is signed from its next record on', () => {
    const { folder, entries } = written();
    const store = new KeyStore(scratch());
    rewrite(folder, unsigned(entries));
    const judged = (...given) => judgeSigning(readLedger(folder), store, given);
    expect(judged()).toEqual({ signedBy: null, problems: [], warnings: [expect.stringContaining('unsigned')] });
    expect(judged(KEY).problems).toEqual([expect.stringContaining('unsigned')]);

    const writer = new LedgerWriter(folder, store.open(), readLedger(folder));
    writer.append(RESUMED);
    writer.close();
    expect(judged()).toMatchObject({ problems: [], warnings: [expect.stringContaining('1 to 3 were unsigned')] });
    expect(judged(KEY).problems).toEqual([expect.stringContaining('not one that --key gave')]);
  });

  test('still verifies once its key is lost, while the public half is kept', () => {
    const store = new KeyStore(scratch());
    const log = written(store.open());
    fs.rmSync(store.path);
    expect(judgeSigning(log, store, [])).toMatchObject({
      problems: [],
      warnings: [expect.stringContaining('lost or replaced')],
    });
    expect(fs.existsSync(store.path)).toBe(false);
  });

  test('gives proofs that hold only as they were made, and only under its key', () => {
    const { entries, tree, signed } = written();
    const { head } = signed;
    const inclusion = { proof: 'inclusion', entry: entries[1], path: tree.inclusionPath(1), head };
    const consistency = { proof: 'consistency', earlier: tree.head(2), path: tree.consistencyPath(2), head };
    expect([inclusion, consistency].map((proof) => flawIn(proof, [OTHER, KEY]))).toEqual([undefined, undefined]);
    expect(flawIn(inclusion, [OTHER])).toContain('another key');
    expect(flawIn({ ...inclusion, head: { ...head, key: OTHER.text } }, [OTHER])).toContain('does not match');
    expect(flawIn({ ...inclusion, head: { ...head, run: '2-other' } }, [KEY])).toContain('does not match');
    expect(flawIn({ ...inclusion, entry: edited(entries)[1] }, [KEY])).toContain('does not hold');
    expect(flawIn({ ...consistency, earlier: { size: 2, root: tree.root(1) } }, [KEY])).toContain('does not extend');
  });
});

describe('the signing key', () => {
  test('is made once however many processes race, and only its owner can read it', () => {
    const home = scratch();
    const script = buildScript(
      `import { KeyStore } from './ledger/key-store.ts'; console.log(new KeyStore('keys').open().id);`,
    );
    const ids = sh(home, `for n in 1 2 3 4; do ${shellWord(process.execPath)} ${shellWord(script)} & done; wait`);
    const store = new KeyStore(join(home, 'keys'));
    const { id } = store.open();
    expect(ids.split('\n')).toEqual([id, id, id, id]);
    expect([store.folder, store.path].map((path) => fs.statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
    expect(fs.readdirSync(store.folder).sort()).toEqual([`${id}.pub`, 'private.pem']);
  });

  test('is not replaced when it is damaged', () => {
    const store = new KeyStore(scratch());
    fs.writeFileSync(store.path, 'half a key');
    expect(() => store.open()).toThrow('Restore it from a backup, or move it away');
    expect(fs.readFileSync(store.path, 'utf8')).toBe('half a key');
  });
});

describe('--key', () => {
  const pem = pemOf(KEY);
  const idsIn = (given, cwd = '/') => readGivenKeys([given], cwd).map(({ id }) => id);
  function saved(content) {
    const folder = scratch();
    fs.writeFileSync(join(folder, 'clé publique.pem'), content);
    return ['clé publique.pem', folder];
  }

  test.each([
    ['with CRLF and a BOM', `\ufeff${pem.replaceAll('\n', '\r\n')}`],
    ['with no final newline', pem.trimEnd()],
    ['on one line', pem.replaceAll('\n', ' ')],
    ['as JSON', JSON.stringify({ publicKey: pem })],
    ['as its body alone', KEY.text],
  ])('takes a key %s, in a file or as text', (_, text) => {
    expect([idsIn(text), idsIn(...saved(text))]).toEqual([[KEY.id], [KEY.id]]);
  });

  test("takes UTF-16, and a team's keys in one file", () => {
    const team = Buffer.from(`\ufeff# ci\n${pem}# laptop\n${pemOf(OTHER)}`, 'utf16le');
    expect(idsIn(...saved(team))).toEqual([KEY.id, OTHER.id]);
  });

  const secret = KEY.secret.export({ type: 'pkcs8', format: 'pem' });
  const body = secret.split('\n')[1];
  const curve = generateKeyPairSync('ec', { namedCurve: 'P-256' }).publicKey.export({ type: 'spki', format: 'pem' });

  test.each([
    ['a private key', secret, 'private key'],
    ["a private key's body", body, 'private key'],
    ['a private key beside a public one', pem + secret, 'private key'],
    ['part of a private key', body.slice(20), 'Ed25519 public key'],
    ['another kind of key', curve, 'Ed25519 public key'],
    ['a key that was cut short', pem.slice(0, 70), 'Ed25519 public key'],
    ['nothing', '', 'Ed25519 public key'],
  ])('refuses %s without repeating it', (_, text, cause) => {
    for (const given of [[text], saved(text)]) {
      expect(() => idsIn(...given)).toThrow(UsageError);
      expect(() => idsIn(...given)).toThrow(cause);
      expect(() => idsIn(...given)).not.toThrow(body.slice(20));
    }
  });

  test('names a file that is not there', () => {
    expect(() => idsIn('team.pub', '/nowhere')).toThrow('There is no key file /nowhere/team.pub');
  });
});
