import type { Completion } from './completion.ts';
import { Overflow } from './failure.ts';

// Code runs at three to four bytes a token. Where that is wrong, the server's refusal shrinks the window.
export const BYTES_PER_TOKEN = 3;
/** The smallest that servers commonly default to, and the least that a review needs. */
export const LEAST_CONTEXT = 4096;
const USUAL_REPLY_TOKENS = 8192;
const SHRINK = 0.8;

export const sizeOf = (text: string): number => Buffer.byteLength(text);
export const tokensIn = (text: string): number => Math.ceil(sizeOf(text) / BYTES_PER_TOKEN);

/** How much the model can be told, as far as is known. */
export class ContextWindow {
  tokens: number;
  private readonly wantedReply?: number;

  constructor(tokens: number, wantedReply?: number) {
    this.tokens = tokens;
    this.wantedReply = wantedReply;
  }

  get replyTokens(): number {
    return Math.floor(Math.min(this.wantedReply ?? USUAL_REPLY_TOKENS, this.tokens / (this.wantedReply ? 2 : 4)));
  }

  get promptBytes(): number {
    return (this.tokens - this.replyTokens) * BYTES_PER_TOKEN;
  }

  resized(tokens: number): ContextWindow {
    return new ContextWindow(tokens, this.wantedReply);
  }

  /** Afterwards a prompt of `sentBytes` no longer fits, so it is never sent twice. */
  shrinkAfter({ tokens }: Overflow, sentBytes: number): void {
    this.tokens = Math.min(this.tokens, tokens ?? Infinity);
    while (this.promptBytes > sentBytes * SHRINK) this.tokens = Math.floor(this.tokens * 0.95);
  }

  tooSmallFor(what: string, bytes: number): Overflow {
    const needed = Math.ceil(bytes / BYTES_PER_TOKEN) + this.replyTokens;
    return new Overflow(
      `a context of ${this.tokens} tokens is too small for ${what}, at about ${needed} with the reply`,
    );
  }

  /** Throws if the server's count shows that it cut `prompt`, or that the prompt left no room for the reply. */
  refuseIfCut(prompt: string, { usage: { inputTokens: read = 0 }, finish }: Completion): void {
    // A count under 1000 is more likely a placeholder than a context size.
    if (read < 1000) return;
    // Indentation and rules take next to no tokens.
    const length = prompt.replace(/(.)\1{2,}/gs, '$1').length;
    const isUsualSize = read > 2000 && [read, read + 1].some((size) => Number.isInteger(Math.log2(size)));
    const spare = this.tokens - read;
    if (read < length / (isUsualSize ? 4 : 7) || (spare >= 0 && spare <= 1)) {
      throw new Overflow(`the server cut the prompt, reading ${read} tokens of ${length} characters`, read);
    }
    if (finish === 'length' && spare > 0 && spare < this.replyTokens) {
      throw new Overflow(`a prompt of ${read} tokens left no room for the reply`);
    }
  }
}
