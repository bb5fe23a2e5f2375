import type { OpenAICompatibleChatLanguageModel } from '@ai-sdk/openai-compatible';
import { connectionFailure, streamFailure } from './failure.ts';

type DoStream = OpenAICompatibleChatLanguageModel['doStream'];
export type Request = Parameters<DoStream>[0];
type Stream = Awaited<ReturnType<DoStream>>['stream'];

// Far more than any tokenizer gives, for a server that ignores max_tokens.
const MOST_CHARS_PER_TOKEN = 12;

export interface Usage {
  inputTokens?: number;
  cachedTokens?: number;
  outputTokens?: number;
}

export interface Completion {
  text: string;
  /** What the server itself set apart as reasoning. */
  thought: string;
  calls: { name: string; json: string }[];
  finish: string;
  usage: Usage;
  reasoningTokens?: number;
  model?: string;
}

export const emptyCompletion = (): Completion => ({ text: '', thought: '', calls: [], finish: 'error', usage: {} });

/** Fills `completion` as the stream comes, so that its usage is known even if this throws. */
export async function readStream(stream: Stream, completion: Completion, maxTokens: number): Promise<void> {
  let length = 0;
  let failure: unknown;
  try {
    for await (const part of stream) {
      if (part.type === 'text-delta') completion.text += part.delta;
      else if (part.type === 'reasoning-delta') completion.thought += part.delta;
      else if (part.type === 'tool-call') completion.calls.push({ name: part.toolName, json: part.input });
      else if (part.type === 'response-metadata') completion.model = part.modelId;
      else if (part.type === 'error') failure ??= part.error;
      else if (part.type === 'finish') {
        const { inputTokens, outputTokens } = part.usage;
        completion.finish = part.finishReason.unified;
        completion.reasoningTokens = outputTokens.reasoning;
        completion.usage = {
          inputTokens: inputTokens.total,
          cachedTokens: inputTokens.cacheRead || undefined,
          outputTokens: outputTokens.total,
        };
      }
      if ('delta' in part) length += part.delta.length;
      if (length > maxTokens * MOST_CHARS_PER_TOKEN) {
        completion.finish = 'length';
        return;
      }
    }
  } catch (error) {
    throw connectionFailure(error);
  }
  if (failure || completion.finish === 'error') throw streamFailure(failure ?? 'no finish reason');
}
