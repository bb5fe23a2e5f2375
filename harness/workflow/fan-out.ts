import type { Item } from './events.ts';
import { childId, type Frame } from './state.ts';

export interface FanOut {
  /** The item to start now. */
  start?: string;
  /** Set once nothing runs and nothing more can start. */
  result?: { outcome: 'done' | 'failed'; note?: string };
}

const rank = ({ priority }: Item) => priority ?? Number.MAX_SAFE_INTEGER;

/** Items start once their needs are done, by priority and then as written. A failure holds up only what needs it. */
export function fanOut(frame: Frame, limit: number): FanOut {
  const items = frame.attempt?.items ?? [];
  const running = [...frame.children.values()].filter(({ end }) => !end).length;
  if (running >= limit) return {};

  const childOf = ({ id }: Item) => frame.children.get(childId(frame, id));
  const done = new Set(items.filter((item) => item.done || childOf(item)?.end?.status === 'done').map(({ id }) => id));
  const open = items.filter(({ id }) => !done.has(id));
  const [ready] = open
    .filter((item) => !childOf(item) && item.needs.every((need) => done.has(need)))
    .sort((a, b) => rank(a) - rank(b));
  if (ready) return { start: ready.id };
  if (running > 0) return {};
  if (open.length === 0) return { result: { outcome: 'done' } };

  const lines = open.map((item) => {
    const end = childOf(item)?.end;
    if (end) return `${item.id} ${end.cause}${end.reason ? `: ${end.reason}` : ''}`;
    return `${item.id} did not start: it needs ${item.needs.filter((need) => !done.has(need)).join(', ')}`;
  });
  return { result: { outcome: 'failed', note: lines.join('\n') } };
}
