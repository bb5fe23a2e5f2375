import { generateText, type LanguageModel, type ModelMessage, type StepResult, type ToolSet } from 'ai';
import { readAnswer, submitReview } from './answer.ts';
import { ENLARGE_CONTEXT, ModelFailure, quote } from './failure.ts';
import { askAgain, LAST_STEP } from './prompt.ts';

const MAX_STEPS = 24;
const MAX_INVALID_ANSWERS = 3;
const STRONGER_MODEL = 'Try again, or use a stronger model that can call tools.';

interface ReviewRequest {
  model: LanguageModel;
  system: string;
  prompt: string;
  tools: ToolSet;
  signal: AbortSignal;
}

/** The ReAct loop: one model call a step, until a valid review arrives or a limit is reached. */
export async function runReview({ model, system, prompt, tools, signal }: ReviewRequest) {
  const messages: ModelMessage[] = [{ role: 'user', content: prompt }];
  const usage = { inputTokens: 0, outputTokens: 0 };
  let invalidAnswers = 0;

  for (let stepNumber = 1; stepNumber <= MAX_STEPS; stepNumber++) {
    const isLast = stepNumber === MAX_STEPS;
    if (isLast) messages.push({ role: 'user', content: LAST_STEP });
    const offered: ToolSet = { ...(isLast ? {} : tools), submit_review: submitReview };
    // No retries here: the caller parks on a failure, and should learn of it at once.
    const step = await generateText({ model, system, messages, tools: offered, abortSignal: signal, maxRetries: 0 });
    usage.inputTokens += step.usage.inputTokens ?? 0;
    usage.outputTokens += step.usage.outputTokens ?? 0;
    refuseIfCut(step);
    messages.push(...step.response.messages);

    const answer = readAnswer(step);
    if (!answer) continue;
    if ('review' in answer) return { review: answer.review, usage };
    if (++invalidAnswers === MAX_INVALID_ANSWERS) {
      const cause = `it gave no valid review in ${invalidAnswers} tries (the last: ${quote(answer.problem)})`;
      throw new ModelFailure(cause, STRONGER_MODEL);
    }
    messages.push({ role: 'user', content: askAgain(answer.problem) });
  }
  throw new ModelFailure(`it gave no valid review in ${MAX_STEPS} steps`, STRONGER_MODEL);
}

function refuseIfCut({
  finishReason,
  request,
  usage,
}: Pick<StepResult<ToolSet>, 'finishReason' | 'request' | 'usage'>) {
  // Text runs at about four characters a token. Counts under 1000 are more likely placeholders than context sizes.
  const sent = String(request.body).length;
  const read = usage.inputTokens ?? 0;
  if (read >= 1000 && read < sent / 7) {
    throw new ModelFailure(`the server cut the prompt, reading ${read} tokens of ${sent} characters`, ENLARGE_CONTEXT);
  }
  if (finishReason === 'length') {
    throw new ModelFailure('its answer was cut off at the length limit', `${ENLARGE_CONTEXT} Lift any output limit.`);
  }
  if (finishReason === 'content-filter') {
    throw new ModelFailure('its answer was stopped by a content filter', 'Use another model.');
  }
}
