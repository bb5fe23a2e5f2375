import canonicalize from 'canonicalize';

export const canonicalJson = (value: unknown): string => canonicalize(value) ?? 'null';

// Cutting a string can split a surrogate pair, and canonical JSON refuses half of one.
const wellFormed = (_key: string, value: unknown) =>
  typeof value === 'string' ? Buffer.from(value).toString() : value;

/** `value` as a reader of its JSON will see it. */
export const asStored = <T>(value: T): T => JSON.parse(JSON.stringify(value, wellFormed)) as T;
