import * as z from 'zod';

// Strict, so that nobody can believe a briefing or a model setting passed here was used.
export const challengeInput = z.strictObject({
  snapshot: z.string().describe('Absolute path of a checkout with the change applied'),
  task: z.string().min(1).describe('What was asked, with its acceptance criteria'),
  diff: z.string().min(1).describe('The whole change, as a unified diff'),
  evidence: z.string().optional().describe('What the checks printed'),
  protocol: z.string().min(1).optional().describe("The Skeptic's protocol, if not the built-in one"),
  earlier: z.string().optional().describe("The Skeptic's own previous review"),
  instructions: z.string().optional().describe("The project's instruction files, shown if there is room"),
  refusal: z.string().optional().describe('Why a gate refused its last review'),
});

export const challengeOutput = z.object({
  review: z.string().describe('The review, as Markdown with front matter'),
  usage: z
    .object({ inputTokens: z.number(), cachedTokens: z.number(), outputTokens: z.number(), estimated: z.boolean() })
    .partial(),
});

export type ChallengeInput = z.infer<typeof challengeInput>;
