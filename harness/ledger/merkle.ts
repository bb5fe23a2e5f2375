import { createHash } from 'node:crypto';

function hash(...parts: Uint8Array[]): Buffer {
  const hasher = createHash('sha256');
  for (const part of parts) hasher.update(part);
  return hasher.digest();
}

const LEAF = Uint8Array.of(0);
const NODE = Uint8Array.of(1);

/** The Merkle tree of RFC 6962, section 2.1, kept as the roots of its complete subtrees. */
export class MerkleTree {
  size = 0;
  #peaks: Buffer[] = [];

  append(leaf: Uint8Array): void {
    let node = hash(LEAF, leaf);
    for (let below = this.size; below % 2 === 1; below = (below - 1) / 2) {
      node = hash(NODE, this.#peaks.pop() as Buffer, node);
    }
    this.#peaks.push(node);
    this.size++;
  }

  root(): string {
    if (this.size === 0) return hash().toString('hex');
    return this.#peaks.reduceRight((right, left) => hash(NODE, left, right)).toString('hex');
  }
}
