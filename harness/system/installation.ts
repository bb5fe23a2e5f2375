import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** The nearest folder, from `start` upwards, that holds `name`. */
export function findUp(start: string, name: string): string | undefined {
  if (existsSync(join(start, name))) return start;
  return dirname(start) === start ? undefined : findUp(dirname(start), name);
}

// This file is one folder deep once bundled, and two in the source.
const root = findUp(import.meta.dirname, 'personas') as string;

/** A path inside the installed package. */
export const installed = (...parts: string[]): string => join(root, ...parts);
