import * as z from 'zod';
import { oneOrMore, strict } from '../../workflow/schema.ts';

const path = z
  .string()
  .trim()
  .min(1)
  .refine((text) => !/^(~[^/]|\$)|[*\0]/.test(text), 'must be a plain path, such as ~/data, with no variable or "*".');
const paths = oneOrMore(path).default([]);

const settings = strict({
  readable: paths,
  writable: paths,
  logins: paths,
  sockets: oneOrMore(path.transform((text) => text.replace(/^unix:\/\//, ''))).default([]),
  network: z.stringbool('must be true or false.').default(true),
});

export type SandboxSettings = z.output<typeof settings>;

/** `required` is the same as a map with nothing in it. */
export const sandboxSchema = z
  .unknown()
  .optional()
  .transform((value, context): SandboxSettings | 'none' => {
    const word = typeof value === 'string' && value.toLowerCase();
    if (word === 'none') return word;
    const given = word === 'required' ? {} : (value ?? {});
    if (typeof given !== 'object' || Array.isArray(given)) {
      const message = 'must be required, none, or a map of readable, writable, logins, sockets and network.';
      context.issues.push({ code: 'custom', message, input: value });
      return z.NEVER;
    }
    // A union would bury the mistake under the ways in which the map is not a word.
    const parsed = settings.safeParse(given, { reportInput: true });
    context.issues.push(...((parsed.error?.issues ?? []) as z.core.$ZodRawIssue[]));
    return parsed.data ?? z.NEVER;
  });
