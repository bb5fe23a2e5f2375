import { readJson } from './files.ts';

/** Reads JSON that can be made again. A power cut can leave it empty, and then it counts as missing. */
export function readCache<T>(path: string): T | undefined {
  try {
    return readJson<T>(path);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
