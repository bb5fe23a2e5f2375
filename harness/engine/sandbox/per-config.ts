import type { LineConfig } from '../line/config.ts';

/** Works out once what follows only from a line's settings and the engine's variables. It is needed before every command. */
export function perConfig<P extends { config: LineConfig }, T>(make: (place: P) => T): (place: P) => T {
  const made = new WeakMap<LineConfig, T>();
  return (place) => {
    if (!made.has(place.config)) made.set(place.config, make(place));
    return made.get(place.config) as T;
  };
}
