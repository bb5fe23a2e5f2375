import type { Predicate } from './statement.ts';

export interface Caveat {
  kind: 'override' | 'unconfined' | 'socket' | 'inherited' | 'untested' | 'missing' | 'doubt' | 'same-family';
  text: string;
}

const distinct = (texts: string[]) => [...new Set(texts)];

/** What a reader should know of a commit although its statement verifies, the gravest first. */
export function caveatsOf(predicate: Predicate): Caveat[] {
  const { kind, ledger, tests, receipts = [], reviewers = [], overrides = [], doubts = [] } = predicate;
  const stepsOf = (list: { step: string }[]) =>
    list.length > 0 ? [distinct(list.map(({ step }) => step)).join(', ')] : [];
  const unconfined = receipts.filter(({ confinement }) => confinement === 'none');
  const found: Record<Caveat['kind'], string[]> = {
    override: overrides.map(
      ({ step, why, waived }) => `${step}: ${why}${waived.length > 0 ? ` (waived: ${waived.join('; ')})` : ''}`,
    ),
    unconfined: unconfined.length > 0 && unconfined.length === receipts.length ? ['every step'] : stepsOf(unconfined),
    socket: distinct(receipts.flatMap(({ sockets }) => sockets ?? [])),
    inherited: ledger.inherited
      ? ['part of its ledger was unsigned, or under another key, before this key signed it']
      : [],
    untested: kind !== 'tick' && !tests ? ['no verification ran on this very tree'] : [],
    missing: distinct(receipts.flatMap(({ missing }) => missing ?? [])),
    doubt: doubts,
    'same-family': stepsOf(reviewers.filter(({ sameFamily }) => sameFamily)),
  };
  return Object.entries(found).flatMap(([kind, texts]) => texts.map((text) => ({ kind, text }) as Caveat));
}
