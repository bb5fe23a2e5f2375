import type * as z from 'zod';

/** A file's text without its byte order mark. PowerShell's `>` saves UTF-16. */
export const decodeSaved = (bytes: Uint8Array): string =>
  new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(bytes);

/** Undefined unless `text` is JSON of this shape. */
export function parseAs<Shape extends z.ZodType>(shape: Shape, text: string): z.output<Shape> | undefined {
  try {
    return shape.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
