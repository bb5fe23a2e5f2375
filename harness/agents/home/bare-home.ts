import { RELOCATIONS } from './real-home.ts';
import { linkInto, toolchains } from './toolchains.ts';

/** Makes `home` one with the user's toolchains and no login. Returns the variables to set, and as undefined those to unset. */
export function furnishBareHome(home: string): Record<string, string | undefined> {
  linkInto(home, toolchains());
  return { ...Object.fromEntries(Object.keys(RELOCATIONS).map((name) => [name, undefined])), HOME: home };
}
