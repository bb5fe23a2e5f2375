import { type Head, leafHash, nodeHash } from './merkle.ts';

const areHashes = (...texts: string[]) => texts.every((text) => /^[0-9a-f]{64}$/.test(text));
const isWithin = (count: number, size: number) =>
  [count, size].every(Number.isSafeInteger) && count > 0 && count <= size;
const bytesOf = (hex: string) => Buffer.from(hex, 'hex');

/**
 * Hashes from `node` up to the root. It stands at `index` in a level whose last node is at `last`.
 * `prefix` is the root of the tree that ends with it. Undefined if `path` is too long or too short.
 */
function climb(node: Buffer, index: number, last: number, path: string[]) {
  const siblings = path.map(bytesOf);
  let [root, prefix] = [node, node];
  for (let [at, end] = [index, last]; end > 0; [at, end] = [Math.floor(at / 2), Math.floor(end / 2)]) {
    const isRightChild = at % 2 === 1;
    if (!isRightChild && at === end) continue;
    const sibling = siblings.shift();
    if (!sibling) return undefined;
    if (isRightChild) [root, prefix] = [nodeHash(sibling, root), nodeHash(sibling, prefix)];
    else root = nodeHash(root, sibling);
  }
  return siblings.length === 0 ? { root: root.toString('hex'), prefix: prefix.toString('hex') } : undefined;
}

/** Whether `path` shows that `leaf` is the one at `index`, counted from 0, under `head`. */
export function provesInclusion(leaf: Uint8Array, index: number, path: string[], { size, root }: Head): boolean {
  if (!isWithin(index + 1, size) || !areHashes(root, ...path)) return false;
  return climb(leafHash(leaf), index, size - 1, path)?.root === root;
}

/** Whether `path` shows that `later` keeps every leaf of `earlier`, in order. */
export function provesConsistency(earlier: Head, later: Head, path: string[]): boolean {
  if (!isWithin(earlier.size, later.size) || !areHashes(earlier.root, later.root, ...path)) return false;
  if (earlier.size === later.size) return path.length === 0 && earlier.root === later.root;
  // The climb starts from the earlier tree's last complete subtree, which the path leaves out if that is all of it.
  let [index, last] = [earlier.size - 1, later.size - 1];
  while (index % 2 === 1) [index, last] = [(index - 1) / 2, Math.floor(last / 2)];
  const [start, ...rest] = index === 0 ? [earlier.root, ...path] : path;
  const reached = start === undefined ? undefined : climb(bytesOf(start), index, last, rest);
  return reached?.prefix === earlier.root && reached.root === later.root;
}
