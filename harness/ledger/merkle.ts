import { hash as hashOnce } from 'node:crypto';

// Node makes a digest as text, and then a pooled buffer of that, several times faster than a buffer of its own.
const hash = (...parts: Uint8Array[]): Buffer =>
  Buffer.from(hashOnce('sha256', Buffer.concat(parts), 'binary'), 'binary');

const LEAF = Uint8Array.of(0);
const NODE = Uint8Array.of(1);

export const leafHash = (leaf: Uint8Array): Buffer => hash(LEAF, leaf);
export const nodeHash = (left: Buffer, right: Buffer): Buffer => hash(NODE, left, right);

/** A tree as it stood when it had `size` leaves. */
export interface Head {
  size: number;
  root: string;
}

const log2 = (count: number) => 31 - Math.clz32(count);

/** Where the leaves from `start` up to `end` divide: after the largest power of two that leaves some over. */
const middleOf = (start: number, end: number) => start + 2 ** log2(end - start - 1);

/** The Merkle tree of RFC 6962, section 2.1, with its proofs. merkle-check.ts checks them. */
export class MerkleTree {
  size = 0;
  /** The roots of the complete subtrees of each height. */
  readonly #levels: Buffer[][] = [];

  append(leaf: Uint8Array): void {
    let node = leafHash(leaf);
    for (let height = 0; ; height++) {
      const level = this.#levels[height] ?? [];
      this.#levels[height] = level;
      if (level.push(node) % 2 === 1) break;
      node = nodeHash(level.at(-2) as Buffer, node);
    }
    this.size++;
  }

  root(size = this.size): string {
    return size === 0 ? hash().toString('hex') : this.#hex(0, size);
  }

  dropLast(): void {
    this.size--;
    for (const [height, level] of this.#levels.entries()) level.length = this.size >> height;
  }

  head(size = this.size): Head {
    return { size, root: this.root(size) };
  }

  /** The audit path of leaf `index`, counted from 0, in the tree of `size` leaves (section 2.1.1). */
  inclusionPath(index: number, size = this.size): string[] {
    this.#requireWithin(index + 1, size);
    const path = (start: number, end: number): string[] => {
      if (end - start === 1) return [];
      const middle = middleOf(start, end);
      return index < middle
        ? [...path(start, middle), this.#hex(middle, end)]
        : [...path(middle, end), this.#hex(start, middle)];
    };
    return path(0, size);
  }

  /** What shows that the tree of `size` leaves only adds to the one of `earlier` (section 2.1.2). */
  consistencyPath(earlier: number, size = this.size): string[] {
    this.#requireWithin(earlier, size);
    const path = (start: number, end: number): string[] => {
      if (end === earlier) return start === 0 ? [] : [this.#hex(start, end)];
      const middle = middleOf(start, end);
      return earlier <= middle
        ? [...path(start, middle), this.#hex(middle, end)]
        : [...path(middle, end), this.#hex(start, middle)];
    };
    return path(0, size);
  }

  #requireWithin(count: number, size: number): void {
    if (count < 1 || count > size || size > this.size) throw new RangeError(`No leaf ${count} among ${size}.`);
  }

  #hex(start: number, end: number): string {
    return this.#subtree(start, end).toString('hex');
  }

  #subtree(start: number, end: number): Buffer {
    const height = log2(end - start);
    if (end - start === 2 ** height) return this.#levels[height]?.[start >> height] as Buffer;
    const middle = middleOf(start, end);
    return nodeHash(this.#subtree(start, middle), this.#subtree(middle, end));
  }
}
