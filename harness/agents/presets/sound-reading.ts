import type { Reading } from './preset.ts';

const COUNT = /Tokens$|^(?:usd|status|resetAt)$/;
const TEXT = /^(?:id|model|said|text|notice)$/;

/** What `read` makes of a line, less whatever is not of its type. A CLI may change its events, and an agent may forge one. */
export function soundReading(read: () => Reading | undefined): Reading | undefined {
  try {
    const reading = read();
    return reading && soundFields(reading);
  } catch (error) {
    if (error instanceof TypeError) return undefined;
    throw error;
  }
}

function soundFields(fields: object): object {
  const sound = Object.entries(fields).flatMap(([key, value]) => {
    if (COUNT.test(key)) return Number.isFinite(value) && value >= 0 ? [[key, value]] : [];
    // A failure stands even if its words cannot be read.
    if (TEXT.test(key)) return typeof value === 'string' ? [[key, value]] : key === 'text' ? [[key, '']] : [];
    return [[key, value instanceof Object ? soundFields(value) : value]];
  });
  return Object.fromEntries(sound);
}
