import { symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeFolder } from '../../system/files.ts';
import { inRealHome, RELOCATIONS } from './real-home.ts';
import { toolchains } from './toolchains.ts';

/** Makes `home` one with the user's toolchains and no login. Returns the variables to set, and as undefined those to unset. */
export function furnishBareHome(home: string): Record<string, string | undefined> {
  for (const path of toolchains()) {
    makeFolder(dirname(join(home, path)));
    symlinkSync(inRealHome(path), join(home, path));
  }
  return { ...Object.fromEntries(Object.keys(RELOCATIONS).map((name) => [name, undefined])), HOME: home };
}
