import { templateFor } from '../harness/artifacts/template.ts';
import { fenced } from '../harness/system/text.ts';
import type { ChallengeInput } from './challenge.ts';

export const LAST_STEP = 'You have no steps left for reading. Call submit_review now, and say what you did not check.';

export const askAgain = (problem: string) =>
  `That is not a valid review: ${problem}\nCall submit_review, or reply with the review alone, as in "Your answer".`;

export function buildPrompt({ task, diff, evidence, earlier, refusal }: ChallengeInput): string {
  // Named as the protocol names them. What changes between attempts comes last, for the server's prompt cache.
  const inputs = Object.entries({ task, diff, evidence, challenge: earlier, refusal });
  return [
    '# Inputs',
    ...inputs.flatMap(([name, text]) => (text ? [`## ${name}`, fenced(text)] : [])),
    '# Your answer',
    'Examine the snapshot with read_file, list_files and search. You cannot run commands or write files.',
    'Then call submit_review, once. If you cannot call tools, reply with the review alone, in this format:',
    fenced(templateFor('challenge')),
  ].join('\n\n');
}
