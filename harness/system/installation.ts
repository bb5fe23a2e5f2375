import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The nearest folder, from `start` upwards, that holds `name`. */
export function findUp(start: string, name: string): string | undefined {
  if (existsSync(join(start, name))) return start;
  return dirname(start) === start ? undefined : findUp(dirname(start), name);
}

const root = findUp(dirname(fileURLToPath(import.meta.url)), 'package.json') as string;

/** A path inside the installed package. */
export const installed = (...parts: string[]): string => join(root, ...parts);
