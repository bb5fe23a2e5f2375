import { Overflow } from './failure.ts';

// Code runs at three to four bytes a token. Where that is wrong, the server's refusal shrinks the window.
const BYTES_PER_TOKEN = 3;
const USUAL_REPLY_TOKENS = 8192;
const SHRINK = 0.8;

export const sizeOf = (text: string): number => Buffer.byteLength(text);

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
}

/** Throws if the server counted fewer tokens than `prompt` can have. */
export function refuseIfCut(prompt: string, tokensRead = 0): void {
  // A count under 1000 is more likely a placeholder than a context size.
  if (tokensRead < 1000) return;
  // Indentation and rules take next to no tokens.
  const length = prompt.replace(/(.)\1{2,}/gs, '$1').length;
  const isRound = (tokensRead + 4) % 1024 <= 4;
  if (tokensRead < length / (isRound ? 4 : 7)) {
    throw new Overflow(`the server cut the prompt, reading ${tokensRead} tokens of ${length} characters`, tokensRead);
  }
}
