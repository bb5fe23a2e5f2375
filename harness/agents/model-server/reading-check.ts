import { randomInt } from 'node:crypto';
import type { Completion, Request } from './completion.ts';
import { BYTES_PER_TOKEN, type ContextWindow, LEAST_CONTEXT } from './context-window.ts';
import { Overflow } from './failure.ts';

// A token for each word and for the line break, in any usual tokenizer.
const FILLER = 'we go on and on\n';
const FILLER_TOKENS = 6;
// More than a real prompt's share, as a cut that falls between two codes goes unseen.
const PROMPT_SHARE = 0.85;
const REPLY_SHARE = 0.1;
const CODES = 8;
const QUESTION = `List the ${CODES} codes above, and say nothing else.`;

type Send = (question: Pick<Request, 'prompt'>, replyTokens: number) => Promise<Completion>;

/**
 * For a server that hides its context size, and so may cut a prompt in silence. Before a long prompt is sent, the model
 * must repeat codes that are spread through one as long.
 */
export class ReadingCheck {
  private proven = LEAST_CONTEXT;
  private readonly window: ContextWindow;
  private readonly send: Send;
  private readonly notice: (text: string) => void;

  constructor(window: ContextWindow, send: Send, notice: (text: string) => void) {
    this.window = window;
    this.send = send;
    this.notice = notice;
  }

  /** Throws, with the size that can be trusted, unless a prompt of `bytes` would be read whole or refused. */
  async require(bytes: number): Promise<void> {
    if (bytes <= LEAST_CONTEXT * BYTES_PER_TOKEN) return;
    // Contexts come in powers of two, which also keeps the checks few.
    let needed = this.proven;
    while (this.window.resized(needed).promptBytes < bytes) needed *= 2;
    try {
      for (let size = needed; size > this.proven; size /= 2) if (await this.reads(size)) this.proven = size;
    } catch (error) {
      if (!(error instanceof Overflow)) throw error;
      // A server that refuses what is too long does not cut it.
      this.proven = Infinity;
    }
    if (needed <= this.proven) return;
    const cause = `the server hides its context size, and the model did not show that it reads more than ${this.proven} tokens`;
    this.notice(`Keeping prompts short: ${cause}. Set \`context\` to the real size.`);
    throw new Overflow(`${cause} (if it does, set \`context\`)`, this.proven);
  }

  private async reads(tokens: number): Promise<boolean> {
    const codes = Array.from({ length: CODES }, () => String(randomInt(10_000, 100_000)));
    const gap = FILLER.repeat((tokens * PROMPT_SHARE) / (CODES - 1) / FILLER_TOKENS);
    const text = `${codes.map((code) => `Code: ${code}\n`).join(gap)}\n${QUESTION}`;
    const question: Parameters<Send>[0] = { prompt: [{ role: 'user', content: [{ type: 'text', text }] }] };
    const reply = await this.send(question, Math.floor(tokens * REPLY_SHARE));
    return codes.every((code) => `${reply.thought} ${reply.text}`.includes(code));
  }
}
