import type { Files } from '../files.ts';
import { joined } from './paths.ts';

/** Empty if it is missing or malformed. */
export function packageIn(files: Files, folder: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(files.read(joined(folder, 'package.json')).replace(/^\uFEFF/, '')));
  } catch {
    return {};
  }
}

export function scriptsIn(files: Files, folder: string): Map<string, string> {
  return new Map(Object.entries(Object(packageIn(files, folder).scripts)).map(([name, text]) => [name, String(text)]));
}

const stringsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(Object(value)).flatMap(stringsIn);

/** The files that a package offers to its users. */
export function entryPointsIn(files: Files, folder: string): string[] {
  const { main, module, bin, exports } = packageIn(files, folder);
  return stringsIn([main, module, bin, exports]).map((entry) => joined(folder, entry));
}
