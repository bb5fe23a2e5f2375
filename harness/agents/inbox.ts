import { join } from 'node:path';

/** Where a persona's requests are put, and where its answers are dropped. */
export const inboxOf = (lineFolder: string, persona: string) => ({
  requests: join(lineFolder, `${persona}-inbox`),
  answers: join(lineFolder, persona === 'crucible' ? 'crucible-verdicts' : `${persona}-feedback`),
});

/** Where a dropped goal starts a run. */
export const goalInboxOf = (lineFolder: string) => join(lineFolder, 'inbox');
