import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { unreadable } from '../system/drops.ts';
import { UsageError } from '../system/errors.ts';

/** A file that the operator named. Its bytes are kept as they are, a byte-order mark included. */
export function readDocument(cwd: string, name: string): { path: string; text: string } {
  const given = resolve(cwd, name);
  const path = existsSync(given) ? realpathSync(given) : given;
  const why = unreadable(path);
  if (why) throw new UsageError(`${name} cannot be read: ${why}.`);
  return { path, text: readFileSync(path, 'utf8') };
}
