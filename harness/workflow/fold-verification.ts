import type { EntryOf, Verification } from './events.ts';
import { type Attempt, entriesTo, type Frame } from './state.ts';

export function applyVerification({ scope, attempt }: Frame, verification: Verification): void {
  (attempt as Attempt).verification = verification;
  scope.verification = verification;
  scope.verifications.push(verification);
  scope.doubts = verification.doubts ?? [];
}

/** Findings that are confirmed by now are among what the operator has overridden. */
export function applyOverride(frame: Frame, { override, outcome, artifact }: EntryOf<'step.overridden'>): void {
  const { scope } = frame;
  frame.attempt = { number: entriesTo(frame), product: { artifact }, override: { why: override.why, outcome } };
  scope.overrides.push(override);
  scope.dismissed.push(...scope.confirmed.splice(0).map(({ id, claim, repro }) => ({ id, claim, repro })));
}
