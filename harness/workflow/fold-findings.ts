import type { EntryOf, Hash } from './events.ts';
import { REJECTION } from './flow.ts';
import type { Attempt, Frame } from './state.ts';

function replaceReview(attempt: Attempt, hash?: Hash): void {
  const { product } = attempt;
  if (hash && product?.artifact) attempt.product = { ...product, artifact: { ...product.artifact, hash } };
}

/** A confirmed finding binds at once: it stays open even if its review is refused and written again without it. */
export function applyTrial(frame: Frame, { review, confirmed }: EntryOf<'step.tried'>): void {
  const { scope } = frame;
  const attempt = frame.attempt as Attempt;
  attempt.tried = true;
  replaceReview(attempt, review);
  const others = scope.confirmed.filter(
    (old) => !confirmed.some(({ id, repro }) => id === old.id && repro === old.repro),
  );
  scope.confirmed = [...others, ...confirmed];
}

export function applyRuling(frame: Frame, ruling: EntryOf<'step.ruled'>): void {
  const { scope } = frame;
  const attempt = frame.attempt as Attempt;
  attempt.question = undefined;
  attempt.rulings = [...(attempt.rulings ?? []), ruling];
  if (ruling.why) scope.artifacts.set(REJECTION, { hash: ruling.why, tree: scope.candidate.tree, author: 'operator' });
}

export function applyDismissal(frame: Frame, { findings, review }: EntryOf<'step.dismissed'>): void {
  const { scope } = frame;
  replaceReview(frame.attempt as Attempt, review);
  scope.dismissed.push(...findings);
  scope.confirmed = scope.confirmed.filter((one) => !findings.some(({ repro }) => repro === one.repro));
}
