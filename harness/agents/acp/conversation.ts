import { appendFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Duplex, Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';
import { readText } from '../../system/files.ts';
import type { AcpAgent } from '../agent.ts';
import type { AgentCall, Metered } from '../call.ts';
import { applySettings, type OpenedSession, type Request } from './choices.ts';

const MOST_SAID = 16_000;

interface Answer {
  stopReason: string;
  usage?: Partial<
    Record<`${'input' | 'output' | 'total' | 'thought' | 'cachedRead' | 'cachedWrite'}Tokens`, number | null>
  > | null;
}

/** One prompt to an Agent Client Protocol agent, in a new session. */
export class Conversation {
  /** The end of its words since it last used a tool. */
  said = '';
  hasOpened = false;
  stopReason?: string;
  #totals: Metered;

  constructor(
    readonly agent: AcpAgent,
    readonly call: AgentCall,
    billed: boolean,
  ) {
    this.#totals = { billed };
  }

  /** Whether its turn ended, and a model was metered for it. */
  get wasAnswered(): boolean {
    return this.stopReason !== undefined && Boolean(this.#totals.outputTokens);
  }

  async hold(channel: Duplex): Promise<void> {
    // By default Node queues thousands of chunks, which for a fast agent is gigabytes.
    const input = Readable.toWeb(channel, { strategy: { highWaterMark: 1 } }) as ReadableStream<Uint8Array>;
    await acp
      .client({ name: 'dark-factory' })
      .onRequest('session/request_permission', ({ params }) => ({ outcome: permit(params.options) }))
      .onNotification('session/update', ({ params }) => this.#take(params.update))
      .connectWith(acp.ndJsonStream(Writable.toWeb(channel), input), (peer) =>
        this.#ask(peer.request.bind(peer) as Request),
      );
  }

  async #ask(request: Request): Promise<void> {
    const { workspace: cwd, out, inputs, prompt, notice } = this.call;
    const { agentCapabilities } = await request<acp.InitializeResponse>('initialize', {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientCapabilities: {},
    });
    const takesFolders = agentCapabilities?.sessionCapabilities?.additionalDirectories;
    const session = await request<OpenedSession>('session/new', {
      cwd,
      mcpServers: [],
      ...(takesFolders && { additionalDirectories: [dirname(out), inputs] }),
    });
    this.#totals.model = await applySettings(this.agent, session, request, notice);
    this.hasOpened = true;
    const { stopReason, usage } = await request<Answer>('session/prompt', {
      sessionId: session.sessionId,
      prompt: [{ type: 'text', text: readText(prompt) }],
    });
    this.stopReason = stopReason;
    if (usage) this.#meter(tokensIn(usage));
  }

  #take(update: acp.SessionUpdate): void {
    appendFileSync(this.call.log, `${JSON.stringify(update)}\n`);
    if (update.sessionUpdate === 'tool_call') this.said = '';
    if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text')
      this.said = (this.said + update.content.text).slice(-MOST_SAID);
    if (update.sessionUpdate === 'usage_update' && update.cost?.currency === 'USD' && update.cost.amount > 0)
      this.#meter({ usd: update.cost.amount });
  }

  #meter(news: Partial<Metered>): void {
    this.#totals = { ...this.#totals, ...news };
    this.call.meter(this.#totals);
  }
}

/** There is nobody to ask, and the gates judge the result. */
function permit(options: acp.PermissionOption[]): acp.RequestPermissionOutcome {
  const allowed =
    options.find(({ kind }) => kind === 'allow_once') ?? options.find(({ kind }) => kind === 'allow_always');
  return allowed ? { outcome: 'selected', optionId: allowed.optionId } : { outcome: 'cancelled' };
}

/** Agents differ on whether their counts include cached tokens and thoughts. The total shows which. */
function tokensIn(usage: NonNullable<Answer['usage']>): Partial<Metered> {
  const [input, output, thought, cachedTokens, cacheWriteTokens] = (
    ['inputTokens', 'outputTokens', 'thoughtTokens', 'cachedReadTokens', 'cachedWriteTokens'] as const
  ).map((field) => usage[field] ?? 0) as [number, number, number, number, number];
  const uncounted = Math.max(0, (usage.totalTokens ?? 0) - input - output);
  const cached = uncounted >= cachedTokens + cacheWriteTokens ? cachedTokens + cacheWriteTokens : 0;
  const outputTokens = output + Math.min(thought, uncounted - cached);
  return { inputTokens: input + cached, outputTokens, cachedTokens, cacheWriteTokens };
}
