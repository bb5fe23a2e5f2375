import type * as z from 'zod';
import { spelled, withKeysSpelled } from './spelling.ts';

/** Checks `data`, taking a key or a choice in another letter case for the schema's own. Clean data is checked once. */
export function parseInAnyCase<T>(schema: z.ZodType<T>, data: unknown): z.ZodSafeParseResult<T> {
  const holder = { data };
  for (;;) {
    const result = schema.safeParse(holder.data, { reportInput: true });
    // What lies under a key is checked only once the key is known, so each round goes a level deeper.
    const respelt = result.error?.issues.filter((issue) => respell(holder, issue));
    if (!respelt?.length) return result;
  }
}

type Container = Record<PropertyKey, unknown>;

/** Mends in place what `issue` is about, if only its letter case is wrong. True if anything changed. */
function respell(holder: Container, issue: z.core.$ZodIssue): boolean {
  let [parent, key]: [Container | undefined, PropertyKey] = [holder, 'data'];
  for (const part of issue.path) {
    const inner: unknown = parent?.[key];
    // One value may stand for a list of one.
    if (typeof part !== 'number' || Array.isArray(inner)) [parent, key] = [inner as Container | undefined, part];
  }
  const typed = parent?.[key];
  if (!parent || !typed) return false;
  if (issue.code === 'invalid_value' && typeof typed === 'string') {
    parent[key] = spelled(typed, issue.values.map(String));
    return parent[key] !== typed;
  }
  if (issue.code !== 'unrecognized_keys') return false;
  // The message names the nearest valid key, and a misspelt one is reported as it was typed.
  const valid = [...new Set(issue.message.match(/(?<=Did you mean ")\w+/g))];
  const mended = withKeysSpelled(typed as Container, valid);
  parent[key] = mended;
  return Object.keys(mended).some((name) => !Object.hasOwn(typed, name));
}
