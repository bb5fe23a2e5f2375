import { describe, expect, test } from 'vitest';
import { MerkleTree } from '../../harness/ledger/merkle.ts';
import { provesConsistency, provesInclusion } from '../../harness/ledger/merkle-check.ts';
import { REFERENCE_LEAVES } from './support.ts';

function treeOf(leaves) {
  const tree = new MerkleTree();
  for (const leaf of leaves) tree.append(leaf);
  return tree;
}

// Certificate Transparency's reference proofs for RFC 6962, as published in github.com/transparency-dev/merkle
// (cmd/proofgen/main.go). Each node is named here by the first and last leaf under it.
const NODES = {
  '0': '6e340b9cffb37a989ca544e6bb780a2c78901d3fb33738768511a30617afa01d',
  '1': '96a296d224f285c67bee93c30f8a309157f0daa35dc5b87e410b78630a09cfc7',
  '4': 'bc1a0643b12e4d2d7c77918f44e0f4f79a838b6cf9ec5b5c283e1f4d88599e6b',
  '6': 'b08693ec2e721597130641e8211e7eedccb4c26413963eee6c1e2ed16ffb1a5f',
  '0-1': 'fac54203e7cc696cf0dfcb42c92a1d9dbaf70ad9e621f4bd8d98662f00e3c125',
  '2-3': '5f083f0a1a33ca076a95279832580db3e0ef4584bdff1f54c8a360f50de3031e',
  '4-5': '0ebc5d3437fbe2db158b9f126a1d118e308181031d0a949f8dededebc558ef6a',
  '6-7': 'ca854ea128ed050b41b35ffc1b87b8eb2bde461e9e3b5596ece6b9d5975a0ae0',
  '0-3': 'd37ee418976dd95753c1c73862b9398fa2a2cf9b4ff0fdfe8b30cd95209614b7',
  '4-7': '6b47aaf29ee3c2af9af889bc1fb9254dabd31177f16232dd6aab035ca39bf6e4',
};

describe('the published vectors', () => {
  const tree = treeOf(REFERENCE_LEAVES);

  test.each([
    [0, 1, []],
    [0, 8, ['1', '2-3', '4-7']],
    [5, 8, ['4', '6-7', '0-3']],
    [2, 3, ['0-1']],
    [1, 5, ['0', '2-3', '4']],
  ])('inclusion of leaf %i among %i', (index, size, names) => {
    const path = names.map((name) => NODES[name]);
    expect(tree.inclusionPath(index, size)).toEqual(path);
    expect(provesInclusion(REFERENCE_LEAVES[index], index, path, tree.head(size))).toBe(true);
  });

  test.each([
    [1, 1, []],
    [1, 8, ['1', '2-3', '4-7']],
    [6, 8, ['4-5', '6-7', '0-3']],
    [2, 5, ['2-3', '4']],
    [6, 7, ['4-5', '6', '0-3']],
  ])('consistency of %i leaves with %i', (earlier, size, names) => {
    const path = names.map((name) => NODES[name]);
    expect(tree.consistencyPath(earlier, size)).toEqual(path);
    expect(provesConsistency(tree.head(earlier), tree.head(size), path)).toBe(true);
  });
});

describe('at every size up to 33', () => {
  const leaves = Array.from({ length: 33 }, (_, index) => Buffer.of(index));
  const tree = treeOf(leaves);
  const pairs = leaves.flatMap((_, last) => leaves.slice(0, last + 1).map((_, index) => [index, last + 1]));
  const OTHER = 'ab'.repeat(32);
  const spoiled = (path) => [
    [...path, OTHER],
    [OTHER, ...path],
    [...path, ''],
    ...path.flatMap((node, at) => [path.with(at, OTHER), path.with(at, `${node}z`), path.toSpliced(at, 1)]),
  ];

  test('an inclusion proof holds, and no altered one does', () => {
    for (const [index, size] of pairs) {
      const [leaf, path, head] = [leaves[index], tree.inclusionPath(index, size), tree.head(size)];
      expect(provesInclusion(leaf, index, path, head)).toBe(true);
      const wrong = [
        ...spoiled(path).map((other) => [leaf, index, other, head]),
        ...[index - 1, index + 1, index ^ 2, index + 0.5, index + 2 ** 32].map((other) => [leaf, other, path, head]),
        ...[0, size * 2, size >> 1].map((other) => [leaf, index, path, { ...head, size: other }]),
        [Buffer.of(99), index, path, head],
        [leaf, index, path, { size, root: OTHER }],
      ];
      expect(wrong.filter((claim) => provesInclusion(...claim))).toEqual([]);
    }
  });

  test('a consistency proof holds, and no altered one does', () => {
    for (const [index, size] of pairs) {
      const [earlier, later, path] = [tree.head(index + 1), tree.head(size), tree.consistencyPath(index + 1, size)];
      expect(provesConsistency(earlier, later, path)).toBe(true);
      const wrong = [
        ...spoiled(path).map((other) => [earlier, later, other]),
        ...[0, size + 1].map((other) => [{ ...earlier, size: other }, later, path]),
        [{ ...earlier, root: OTHER }, later, path],
        [earlier, { ...later, root: OTHER }, path],
        [earlier, { ...later, size: size * 2 }, path],
        ...(earlier.size < size
          ? [
              [later, earlier, path],
              [earlier, later, []],
            ]
          : []),
      ];
      expect(wrong.filter((claim) => provesConsistency(...claim))).toEqual([]);
    }
  });

  test('a log with one leaf rewritten is consistent only with the heads before it', () => {
    const rewritten = treeOf(leaves.with(10, Buffer.of(99)));
    const sizes = leaves.map((_, index) => index + 1);
    const kept = sizes.filter((size) =>
      provesConsistency(tree.head(size), rewritten.head(), rewritten.consistencyPath(size)),
    );
    expect(kept).toEqual(sizes.slice(0, 10));
  });
});
