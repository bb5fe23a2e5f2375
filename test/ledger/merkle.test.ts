import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { MerkleTree } from '../../harness/ledger/merkle.ts';
import { REFERENCE_LEAVES } from './support.ts';

const sha256 = (...parts) => createHash('sha256').update(Buffer.concat(parts)).digest();

/** MTH, as RFC 6962 section 2.1 defines it. */
function treeHash(leaves) {
  if (leaves.length === 0) return sha256();
  if (leaves.length === 1) return sha256(Buffer.of(0), leaves[0]);
  let split = 1;
  while (split * 2 < leaves.length) split *= 2;
  return sha256(Buffer.of(1), treeHash(leaves.slice(0, split)), treeHash(leaves.slice(split)));
}

/** The root of the empty tree, and after each leaf. */
function rootsOf(leaves) {
  const tree = new MerkleTree();
  const roots = [tree.root()];
  for (const leaf of leaves) {
    tree.append(leaf);
    roots.push(tree.root());
  }
  return roots;
}

test('the root follows the recursive definition at every size', () => {
  const leaves = Array.from({ length: 130 }, (_, index) => Buffer.alloc(index % 70, index));
  const defined = Array.from({ length: 131 }, (_, size) => treeHash(leaves.slice(0, size)).toString('hex'));
  expect(rootsOf(leaves)).toEqual(defined);
});

test("the roots are Certificate Transparency's reference ones", () => {
  expect(rootsOf(REFERENCE_LEAVES)).toEqual([
    'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',
    '6e340b9cffb37a989ca544e6bb780a2c78901d3fb33738768511a30617afa01d',
    'fac54203e7cc696cf0dfcb42c92a1d9dbaf70ad9e621f4bd8d98662f00e3c125',
    'aeb6bcfe274b70a14fb067a5e5578264db0fa9b51af5e0ba159158f329e06e77',
    'd37ee418976dd95753c1c73862b9398fa2a2cf9b4ff0fdfe8b30cd95209614b7',
    '4e3bbb1f7b478dcfe71fb631631519a3bca12c9aefca1612bfce4c13a86264d4',
    '76e67dadbcdf1e10e1b74ddc608abd2f98dfb16fbce75277b5232a127f2087ef',
    'ddb89be403809e325750d3d263cd78929c2942b7942a34b77e122c9594a74c8c',
    '5dc9da79a70659a9ad559cb701ded9a2ab9d823aad2f4960cfe370eff4604328',
  ]);
});
