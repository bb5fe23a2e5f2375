import type { Confinement } from './confinement.ts';

export type Access = 'temporary' | 'hidden' | 'readable' | 'writable';

export interface Rule {
  path: string;
  access: Access;
}

/**
 * One rule for each real path, outermost first, so that a later rule overrides an earlier one.
 * A path in several lists gets the most that any of them gives. One that `locate` cannot find is dropped.
 */
export function rulesOf(
  { hidden, readable, writable, sockets }: Confinement,
  locate: (path: string) => string | undefined,
  temporary: string[] = [],
): Rule[] {
  const lists = { temporary, hidden, readable: [...readable, ...sockets], writable };
  const rules = new Map<string, Access>();
  for (const [access, paths] of Object.entries(lists)) {
    for (const path of paths.map(locate)) if (path) rules.set(path, access as Access);
  }
  return [...rules].map(([path, access]) => ({ path, access })).sort((a, b) => a.path.length - b.path.length);
}
