import { sizeOf } from '../harness/agents/model-server/context-window.ts';
import { ModelFailure, Overflow } from '../harness/agents/model-server/failure.ts';
import { type Model, textOf } from '../harness/agents/model-server/model.ts';
import { type LensName, lensName } from '../harness/agents/model-server/settings.ts';
import { withRealCitations } from '../harness/agents/tool-loop/citations.ts';
import { askNatively } from '../harness/agents/tool-loop/dialect.ts';
import { runLoop } from '../harness/agents/tool-loop/loop.ts';
import { readTools } from '../harness/agents/tool-loop/read-tools.ts';
import { reviewEnding } from '../harness/agents/tool-loop/review-answer.ts';
import type { Review } from '../harness/artifacts/review.ts';
import type { ChallengeInput } from './challenge.ts';
import { type LensReview, mergeReviews } from './merge.ts';
import { background, lensPrompt, partNotice, showChange } from './prompt.ts';
import { changedFiles, splitDiff } from './split-diff.ts';

const DEFAULT_STEPS = 12;
// The rest of the window is kept for what a lens reads.
const OPENING_SHARE = 0.8;
const LEAST_DIFF_BYTES = 500;
const FENCE_BYTES = 40;

interface Part {
  diff: string;
  /** The lenses that have yet to see it. */
  lenses: LensName[];
}

/** Shows every part of the diff to every lens: a part at a time and a lens at a time, so the server's cache is hit. */
export async function reviewChange(model: Model, input: ChallengeInput, root: string, system: string): Promise<Review> {
  const { window, endpoint, observer } = model;
  const job = {
    system,
    tools: readTools(root),
    ending: reviewEnding(['SATISFIED', 'ISSUES'], window.replyTokens),
    steps: endpoint.steps ?? DEFAULT_STEPS,
    repeats: 1,
  };
  const bare = { system, prompt: lensPrompt('advocate'), turns: [], tools: [...job.tools, job.ending], mustEnd: false };
  const fixedBytes = sizeOf(textOf(askNatively(bare)));
  const reviews: LensReview[] = [];
  const parts: Part[] = [{ diff: input.diff, lenses: [...new Set(endpoint.lenses ?? lensName.options)] }];
  let number = 0;
  let overflow: Overflow | undefined;

  for (let part = parts.shift(); part; part = parts.shift()) {
    const { diff, lenses } = part;
    const isWhole = diff === input.diff;
    const planned = window.tokens;
    const room = Math.floor(window.promptBytes * OPENING_SHARE) - fixedBytes;
    const shared = background(input, room);
    const notice = partNotice(input.diff, room);
    const roomAfter = (text: string) => room - sizeOf(text) - FENCE_BYTES;
    const opening = isWhole ? shared : shared + notice;

    if (sizeOf(diff) > roomAfter(opening)) {
      const partRoom = roomAfter(shared + notice);
      const needed = (fixedBytes + sizeOf(shared + notice) + LEAST_DIFF_BYTES) / OPENING_SHARE;
      if (partRoom < LEAST_DIFF_BYTES)
        throw overflow ?? window.tooSmallFor('the protocol, the task and a hunk', needed);
      const pieces = splitDiff(diff, partRoom);
      if (isWhole) observer.notice(`The diff is reviewed in ${pieces.length} parts, to fit ${planned} tokens.`);
      parts.unshift(...pieces.map((piece) => ({ diff: piece, lenses: [...lenses] })));
      continue;
    }

    const change = await showChange(diff, root, roomAfter(opening));
    const tools = readTools(root, change.files);
    number++;
    try {
      for (let lens = lenses[0]; lens; lenses.shift(), lens = lenses[0]) {
        const review = await runLoop(model, { ...job, tools, prompt: opening + change.text + lensPrompt(lens) });
        const cited = await withRealCitations(review, root, changedFiles(input.diff));
        reviews.push({ ...cited, lens, part: isWhole ? undefined : number });
      }
    } catch (error) {
      if (!(error instanceof Overflow) || window.tokens === planned) {
        if (error instanceof ModelFailure) error.message = `as the ${lenses[0]} lens, ${error.message}`;
        throw error;
      }
      overflow = error;
      parts.unshift(part);
    }
  }
  return mergeReviews(reviews, input.earlier);
}
