import type { FoundAgent, ModelServer } from './agents.ts';

export const PERSON = 'person';
export const LOCAL_MODEL = 'local';

export type Casting = Record<'architect' | 'forge' | 'crucible' | 'skeptic' | 'auditor', string>;

/** Who plays each persona. Reviewers come from another family than the Forge's, so as not to share its blind spots. */
export function castPersonas([builder, ...others]: FoundAgent[], server?: ModelServer): Casting {
  const reviewers = others.filter((agent) => !agent.family || agent.family !== builder?.family);
  const forge = builder?.name ?? PERSON;
  const crucible = reviewers[0]?.name ?? forge;
  // A third family is better still, but only if it is known to be one.
  const skeptic = reviewers.slice(1).find((agent) => agent.family)?.name ?? crucible;
  return { architect: forge, forge, crucible, skeptic: server ? LOCAL_MODEL : skeptic, auditor: PERSON };
}
