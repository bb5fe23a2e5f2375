// The engine is not confined, so an agent could use it to reach what the agent cannot: by a link, a pipe or a huge file.
import * as fs from 'node:fs';

const { O_RDONLY, O_WRONLY, O_NOFOLLOW, O_NONBLOCK } = fs.constants;
const O_NOFOLLOW_ANY = 0x2000_0000;
const IS_MAC = process.platform === 'darwin';
const MOST_BYTES = 8 * 1024 * 1024;

/**
 * Uses a file in a folder that an agent may be changing even now. Undefined unless it is a regular file, and no part of
 * `path` is a link. What is checked is the open file, so it cannot be swapped afterwards.
 */
export function withLeftFile<T>(path: string, use: (file: number, stats: fs.Stats) => T, mode = O_RDONLY) {
  let file: number;
  try {
    file = fs.openSync(path, mode | O_NONBLOCK | (IS_MAC ? O_NOFOLLOW_ANY : O_NOFOLLOW));
  } catch {
    return undefined;
  }
  try {
    const stats = fs.fstatSync(file);
    return stats.isFile() && (IS_MAC || fs.readlinkSync(`/proc/self/fd/${file}`) === path)
      ? use(file, stats)
      : undefined;
  } finally {
    fs.closeSync(file);
  }
}

export function bytesAt(file: number, offset: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  return bytes.subarray(0, fs.readSync(file, bytes, 0, length, offset));
}

export const readLeft = (path: string): Buffer | undefined =>
  withLeftFile(path, (file, { size }) => (size > MOST_BYTES ? undefined : bytesAt(file, 0, size)));

/** In place, as a rename would follow a link that had taken its folder's place. Returns whether it was written. */
export function overwriteLeft(path: string, content: Buffer): boolean {
  const overwrite = (file: number) => {
    fs.writeFileSync(file, content);
    fs.ftruncateSync(file, content.length);
    return true;
  };
  return withLeftFile(path, overwrite, O_WRONLY) ?? false;
}
