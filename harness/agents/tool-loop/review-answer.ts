import * as z from 'zod';
import { findingSchema, withoutProof } from '../../artifacts/finding.ts';
import { joinFrontMatter } from '../../artifacts/front-matter.ts';
import { MalformedError } from '../../artifacts/malformed.ts';
import { parseReview, type Review } from '../../artifacts/review.ts';
import { parsed } from './parsed.ts';
import type { Ending } from './tool.ts';

type Verdicts = readonly [string, ...string[]];

// Where the server enforces the schema, these bounds stop a weak model from rambling until it is cut off.
const TOKENS_PER_FINDING = 600;
const upTo = (length: number, description: string) => z.string().max(length).describe(description);
const finding = z.object({
  claim: upTo(400, 'what input gives what wrong result').min(1),
  severity: z.enum(findingSchema.shape.severity.options),
  file: upTo(200, 'path').optional(),
  line: z.int().min(1).optional(),
  fix: upTo(300, 'the remedy').optional(),
  repro: upTo(1000, 'a bash command that fails while the defect is there').optional(),
  id: upTo(12, 'only to repeat an earlier finding').optional(),
});

const submission = z.looseObject({ reasoning: z.string().nullish(), body: z.string().nullish() });

/** The first of `verdicts` is the favourable one. */
export function reviewEnding(verdicts: Verdicts, replyTokens: number): Ending<Review> {
  const read = (text: string) => {
    const review = parseReview(text, verdicts);
    if (review.verdict !== verdicts[0] && review.findings.length === 0) {
      throw new MalformedError(`the verdict is ${review.verdict}, but "findings" is empty. List each defect there.`);
    }
    return { ...review, findings: review.findings.map(withoutProof) };
  };
  return {
    name: 'submit_review',
    description: 'Give your review. This ends your work.',
    reminder: 'Does the code in the diff do what the task asks?',
    // In this order, so that the model reasons before it judges.
    input: z.object({
      reasoning: upTo(1000, 'the cases you tried, and what you could not check'),
      findings: z.array(finding).max(Math.max(2, Math.floor(replyTokens / TOKENS_PER_FINDING))),
      verdict: z.enum(verdicts),
    }),
    fromText: (text) => parsed(() => read(text)),
    fromInput(input) {
      const { data } = submission.safeParse(input);
      if (!data) return { problem: 'it must be a JSON object with "verdict", "findings" and, as text, "reasoning".' };
      const { reasoning, body, ...fields } = data;
      return parsed(() => read(joinFrontMatter(fields, reasoning ?? body ?? '')));
    },
  };
}
