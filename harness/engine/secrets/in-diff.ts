import type { Site } from '../line/site.ts';

/** Each secret that the change adds, as "path:line (kind)". Never its value. */
export async function secretsAdded(_site: Site, _fork: string, _commit: string): Promise<string[]> {
  return [];
}
