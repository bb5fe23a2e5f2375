import { isDeepStrictEqual } from 'node:util';
import { parseObject } from './real-home.ts';

const SECRET = /token|key|access|refresh|secret/i;
export const DATED = /expir|last_?refresh/i;

/** Each value in a JSON document, by its dotted path. */
export function leavesOf(value: unknown, path = ''): [string, unknown][] {
  if (value === null || typeof value !== 'object') return [[path, value]];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, `${path}.${key}`));
}

export const documentIn = (content: Buffer) => parseObject(content.toString());

/** Whether `next` can be a refresh of `previous`, and not half a file, a logout or rubbish. */
export function isRefreshOf(previous: Buffer, next: Buffer): boolean {
  const before = documentIn(previous);
  if (!before) return next.toString().trim() !== '' && next.includes(0) === previous.includes(0);
  const after = new Map(leavesOf(documentIn(next)));
  const filled = leavesOf(before).filter(([, value]) => typeof value === 'string' && value !== '');
  const secrets = filled.filter(([path]) => SECRET.test(path.slice(path.lastIndexOf('.'))));
  return documentIn(next) !== undefined && (secrets.length > 0 ? secrets : filled).every(([path]) => after.get(path));
}

/** Positive if the dates inside say that `a` is the later token, negative if `b` is, and 0 if they do not say. */
export function compareDates(a: Buffer, b: Buffer): number {
  const timeOf = (value: unknown) => Number(value) || Date.parse(String(value));
  const others = new Map(leavesOf(documentIn(b)));
  const dates = leavesOf(documentIn(a)).filter(([path]) => DATED.test(path) && !/_?in$/i.test(path));
  return dates.reduce((sum, [path, value]) => sum + (Math.sign(timeOf(value) - timeOf(others.get(path))) || 0), 0);
}

/** A file may hold several accounts, and keeps the refresh of each one that only the `loser` refreshed. */
export function withBothRefreshes(base: Buffer, winner: Buffer, loser: Buffer): Buffer {
  const [before, won, lost] = [base, winner, loser].map(documentIn);
  if (!before || !won || !lost) return winner;
  const kept = Object.entries(lost).filter(
    ([name, account]) =>
      typeof account === 'object' &&
      isDeepStrictEqual(won[name], before[name]) &&
      !isDeepStrictEqual(account, won[name]),
  );
  return kept.length > 0 ? Buffer.from(JSON.stringify({ ...won, ...Object.fromEntries(kept) }, null, 2)) : winner;
}
