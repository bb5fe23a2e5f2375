import { generateKeyPairSync } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { canonicalJson } from '../../harness/ledger/canonical.ts';
import { publicKeyOf } from '../../harness/ledger/keys.ts';
import { MerkleTree } from '../../harness/ledger/merkle.ts';
import { headPath, ledgerPath } from '../../harness/ledger/read.ts';
import { signHead } from '../../harness/ledger/signed-head.ts';

export function newKey() {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  return { ...publicKeyOf(publicKey), secret: privateKey };
}

/** Writes a ledger whose every root is right, as a careful forger would. Returns its head, signed if there is a `key`. */
export function rewrite(folder, entries, key) {
  const tree = new MerkleTree();
  const records = entries.map((entry) => {
    tree.append(Buffer.from(canonicalJson(entry)));
    return `${canonicalJson({ entry, root: tree.root() })}\n`;
  });
  const head = key ? signHead({ run: entries[0].run, ...tree.head() }, key) : tree.head();
  writeFileSync(ledgerPath(folder), records.join(''));
  writeFileSync(headPath(folder), JSON.stringify(head));
  return head;
}

/** The entries as a version that signed nothing would have stored them. */
export const unsigned = (entries) => entries.map(({ signer, ...entry }) => entry);

/** The leaves of Certificate Transparency's reference tree. */
export const REFERENCE_LEAVES = [
  '',
  '00',
  '10',
  '2021',
  '3031',
  '40414243',
  '5051525354555657',
  '606162636465666768696a6b6c6d6e6f',
].map((hex) => Buffer.from(hex, 'hex'));
