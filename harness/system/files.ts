import * as fs from 'node:fs';
import { dirname, join } from 'node:path';

export const readText = (path: string): string => new TextDecoder().decode(fs.readFileSync(path));

export const readJson = <T>(path: string): T | undefined =>
  fs.existsSync(path) ? (JSON.parse(fs.readFileSync(path, 'utf8')) as T) : undefined;

export const listFolder = (path: string): string[] => (fs.existsSync(path) ? fs.readdirSync(path).sort() : []);

/** Tests and module caches leave read-only folders, whose files not even their owner can remove. */
export function makeWritable(folder: string): void {
  fs.chmodSync(folder, 0o755);
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) makeWritable(join(folder, entry.name));
  }
}

export function remove(path: string): void {
  try {
    fs.rmSync(path, { recursive: true, force: true });
  } catch (error) {
    if (!fs.lstatSync(path).isDirectory()) throw error;
    makeWritable(path);
    fs.rmSync(path, { recursive: true, force: true });
  }
}

export function makeFolder(path: string): string {
  fs.mkdirSync(path, { recursive: true });
  return path;
}

/** A folder that git never lists, wherever it stands. */
export function makeIgnoredFolder(path: string): string {
  const ignore = join(makeFolder(path), '.gitignore');
  if (!fs.existsSync(ignore)) fs.writeFileSync(ignore, '*\n');
  return path;
}

/** Readers see the old content or the new, never half. With `flush`, that holds after a power cut too. */
export function writeWhole(path: string, content: string | Uint8Array, { flush = false } = {}): void {
  const partial = join(makeFolder(dirname(path)), `.partial-${process.pid}`);
  try {
    fs.writeFileSync(partial, content, { flush });
    fs.renameSync(partial, path);
  } catch (error) {
    fs.rmSync(partial, { force: true });
    throw error;
  }
}

/** Makes the names in `folder` last through a power cut. */
export function flushFolder(folder: string): void {
  const descriptor = fs.openSync(folder, 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Makes `folder` hold exactly these files, read-only. */
export function layOut(folder: string, files: Record<string, string>): string {
  fs.chmodSync(makeFolder(folder), 0o755);
  for (const name of fs.readdirSync(folder)) remove(join(folder, name));
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(join(folder, name), text, { mode: 0o444 });
  return folder;
}

export function readTail(path: string, bytes: number): string {
  const file = fs.openSync(path, 'r');
  try {
    const skipped = Math.max(0, fs.fstatSync(file).size - bytes);
    const buffer = Buffer.allocUnsafe(bytes);
    const text = buffer.toString('utf8', 0, fs.readSync(file, buffer, 0, bytes, skipped));
    return skipped ? `[${skipped} earlier bytes left out]\n${text}` : text;
  } finally {
    fs.closeSync(file);
  }
}
