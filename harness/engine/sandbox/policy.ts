import type { Confinement } from '../../system/sandbox/confinement.ts';
import type { Site } from '../line/site.ts';

/** What one process needs besides what the line gives to all. */
export interface Needs {
  kind: 'agent' | 'setup' | 'command';
  /** The home of the checkout that it works in, which also keeps its caches. */
  home: string;
  readable: string[];
  writable: string[];
  /** Its command lines. A script that they name by full path stays readable. */
  lines: string[];
}

export interface Cell {
  /** Undefined under `sandbox: none`. */
  confinement?: Confinement;
  /** Points toolchains at private caches and temporary folders. */
  env: Record<string, string>;
}

export function cellFor(_site: Site, _needs: Needs): Cell {
  return { env: {} };
}
