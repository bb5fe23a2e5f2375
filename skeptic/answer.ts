import { jsonSchema, tool, zodSchema } from 'ai';
import * as z from 'zod';
import { formatOf } from '../harness/artifacts/formats.ts';
import { joinFrontMatter } from '../harness/artifacts/front-matter.ts';
import { MalformedError } from '../harness/artifacts/malformed.ts';
import { parseReview, type Review, reviewSchema } from '../harness/artifacts/review.ts';

export type Answer = { review: Review } | { problem: string };

interface Step {
  text: string;
  toolCalls: { toolName: string; input: unknown }[];
}

const format = formatOf('challenge');
if (format.kind !== 'review') throw new Error('A challenge must be a review.');
const { verdicts } = format;

const submission = reviewSchema(verdicts).extend({
  reasoning: z.string().describe('Which cases you tried, and what you could not check'),
});

export const submitReview = tool({
  description: 'Give your review. This ends your work, so read the code first.',
  // Advertised but not enforced: parseReview judges every form of answer, and forgives a null or a quoted number.
  inputSchema: jsonSchema(() => zodSchema(submission).jsonSchema),
  execute: () => 'Checking its form.',
});

/** The review that a step gave, or what is wrong with it. Undefined while the model is still reading. */
export function readAnswer({ text, toolCalls }: Step): Answer | undefined {
  const [submitted, another] = toolCalls.filter(({ toolName }) => toolName === 'submit_review');
  if (another) return { problem: 'submit_review was called more than once. Put every finding in one call.' };
  if (submitted) return fromJson(submitted.input);
  return toolCalls.length > 0 ? undefined : fromText(withoutThought(text));
}

/** A draft inside a thought is no answer. Some chat templates open the thought themselves, so only its end shows. */
const withoutThought = (text: string) => text.replace(/^.*?<\/think>/s, '');

/** Prose around a review is not skipped: the model could be quoting one that was planted in the diff. */
function fromText(text: string): Answer {
  const bare = text.trim().replace(/^(`{3,})\w*\s*\n(.*)\1$/s, '$2');
  if (!bare.trimStart().startsWith('{')) return fromMarkdown(bare);
  try {
    return fromJson(JSON.parse(bare));
  } catch (error) {
    if (error instanceof SyntaxError) return { problem: `the JSON is not valid (${error.message}).` };
    throw error;
  }
}

const jsonReview = z.looseObject({ reasoning: z.string().nullish(), body: z.string().nullish() });

function fromJson(value: unknown): Answer {
  const { data } = jsonReview.safeParse(value);
  if (!data) return { problem: 'it must be a JSON object with "verdict", "findings" and, as text, "reasoning".' };
  const { reasoning, body, ...fields } = data;
  const answer = fromMarkdown(joinFrontMatter(fields, reasoning ?? body ?? ''));
  // The line numbers are those of Markdown that the model never saw.
  return 'problem' in answer ? { problem: answer.problem.replace(/^Line \d+: /gm, '') } : answer;
}

function fromMarkdown(text: string): Answer {
  try {
    return { review: parseReview(text, verdicts) };
  } catch (error) {
    if (error instanceof MalformedError) return { problem: error.message };
    throw error;
  }
}
