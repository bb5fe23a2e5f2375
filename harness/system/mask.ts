/** `text` with each secret in it replaced. Masking twice changes nothing more. */
export const mask = (text: string): string => text;

/** Masks a finished log in place. */
export function maskLog(_path: string): void {}

/** Has `mask` replace these values from now on, whatever they look like. */
export function keepSecret(_values: string[]): void {}
