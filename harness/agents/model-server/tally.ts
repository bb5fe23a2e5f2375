import type { Completion, Usage } from './completion.ts';
import { tokensIn } from './context-window.ts';

export type Totals = Usage & { estimated?: boolean };

/** `totals` with one more request. A count that is missing or zero is estimated, or the request would escape every cap. */
export function withRequest(totals: Totals, prompt: string, { usage, thought, text, calls }: Completion): Totals {
  const reply = thought + text + calls.map(({ name, json }) => name + json).join('');
  const estimated = totals.estimated || !usage.inputTokens || (!usage.outputTokens && reply !== '');
  const cachedTokens = (totals.cachedTokens ?? 0) + (usage.cachedTokens ?? 0);
  return {
    inputTokens: (totals.inputTokens ?? 0) + (usage.inputTokens || tokensIn(prompt)),
    outputTokens: (totals.outputTokens ?? 0) + (usage.outputTokens || tokensIn(reply)),
    ...(cachedTokens > 0 && { cachedTokens }),
    ...(estimated && { estimated }),
  };
}
