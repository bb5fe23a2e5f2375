import { setTimeout as sleep } from 'node:timers/promises';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { defaultSettingsMiddleware, wrapLanguageModel } from 'ai';
import { type Completion, emptyCompletion, type Request, readStream } from './completion.ts';
import { ContextWindow, sizeOf } from './context-window.ts';
import { discover, type Served } from './discover.ts';
import type { Endpoint } from './endpoint.ts';
import { ModelFailure, OverBudget, Overflow } from './failure.ts';
import { ReadingCheck } from './reading-check.ts';
import { type Totals, withRequest } from './tally.ts';
import { streamingFetch } from './transport.ts';

const RETRY_DELAYS_MS = [250, 1000];

/** The parts of a request that can be done without, and how a server objects to each. */
const OPTIONAL = {
  max_tokens: /max_completion_tokens/,
  stream_options: /stream_options|include_usage/,
  response_format: /response_format|json.schema|grammar|structured/i,
  tools: /\btool|function.call/i,
};
type Feature = keyof typeof OPTIONAL;

export interface Observer {
  signal: AbortSignal;
  notice(text: string): void;
  meter(totals: Totals & { model?: string }): void;
  /** Asked before every request. */
  mayGoOn(): Promise<boolean>;
}

export type Question = Pick<Request, 'prompt' | 'tools' | 'responseFormat'>;

/** All that the server makes tokens of. */
export const textOf = ({ prompt, tools = [] }: Question): string =>
  [
    ...prompt.flatMap(({ content }) =>
      typeof content === 'string'
        ? content
        : content.map((part) => ('text' in part ? part.text : JSON.stringify(part))),
    ),
    JSON.stringify(tools),
  ].join('\n');

/** One model for the length of one call. It remembers what its server would not take. */
export class Model {
  readonly window: ContextWindow;
  totals: Totals = {};
  readonly lacks = new Set<Feature>();
  readonly endpoint: Endpoint;
  readonly observer: Observer;
  /** Whether it has made a native tool call. */
  callsTools = false;
  private readonly served: Served;
  private readonly chat;
  private readonly readingCheck?: ReadingCheck;
  private hasAnswered = false;
  private unmetered?: Parameters<Observer['meter']>[0];

  static async connect(endpoint: Endpoint, observer: Observer): Promise<Model> {
    const served = await discover(endpoint);
    for (const warning of served.warnings) observer.notice(warning);
    return new Model(endpoint, served, observer);
  }

  private constructor(endpoint: Endpoint, served: Served, observer: Observer) {
    this.endpoint = endpoint;
    this.served = served;
    this.observer = observer;
    this.window = new ContextWindow(served.context, endpoint.max_tokens);
    if (served.mayCut) this.readingCheck = new ReadingCheck(this.window, this.send.bind(this), observer.notice);
    if (endpoint.tools ? endpoint.tools === 'json' : served.callsTools === false) this.lacks.add('tools');
    const model = createOpenAICompatible({
      name: 'server',
      baseURL: endpoint.url,
      apiKey: endpoint.api_key,
      fetch: streamingFetch(endpoint),
      includeUsage: true,
      supportsStructuredOutputs: true,
      transformRequestBody: (body) => this.adapt(body),
    }).chatModel(served.model);
    const { temperature, top_p: topP, seed } = endpoint;
    const settings = { temperature, topP, seed, providerOptions: { server: { strictJsonSchema: false } } };
    this.chat = wrapLanguageModel({ model, middleware: defaultSettingsMiddleware({ settings }) });
  }

  /** `pose` is called again for each try, as the window and the server's known lacks may have changed. */
  async ask(pose: () => Question): Promise<Completion> {
    const delays = [...RETRY_DELAYS_MS];
    for (let question = pose(); ; ) {
      try {
        return await this.request(question);
      } catch (error) {
        this.observer.signal.throwIfAborted();
        if (!(error instanceof ModelFailure)) throw error;
        if (error.details.isGarbled) return { ...emptyCompletion(), finish: 'garbled' };
        if (error instanceof Overflow) this.window.shrinkAfter(error, sizeOf(textOf(question)));
        else if (!this.doWithout(error, question)) {
          if (!error.details.transient || delays.length === 0) throw error;
          await sleep(delays.shift(), undefined, { signal: this.observer.signal });
        }
        try {
          question = pose();
        } catch (tooLarge) {
          // The server's own words say more than an estimate does.
          throw error instanceof Overflow ? error : tooLarge;
        }
      }
    }
  }

  /**
   * Reports what has been spent. Call it before anything slow, unless that is handing in the answer: the report that
   * reaches a cap stops the call, and would lose an answer that has been paid for.
   */
  meter(): void {
    if (this.unmetered) this.observer.meter(this.unmetered);
    this.unmetered = undefined;
  }

  private doWithout({ details: { objection = '' } }: ModelFailure, { tools, responseFormat }: Question): boolean {
    const isUsed = { max_tokens: true, stream_options: true, response_format: responseFormat, tools };
    const feature = (Object.keys(OPTIONAL) as Feature[]).find(
      (name) => isUsed[name] && !this.lacks.has(name) && OPTIONAL[name].test(objection),
    );
    if (!feature) return false;
    if (feature === 'tools' && this.endpoint.tools) {
      this.observer.notice('`tools` is native, but the server refused tool calls. Asking for JSON instead.');
    }
    this.lacks.add(feature);
    return true;
  }

  private adapt({ max_tokens, stream_options, response_format, ...body }: Record<string, unknown>) {
    const { effort } = this.endpoint;
    const template = { reasoning_effort: effort, enable_thinking: effort !== 'none' };
    return {
      ...body,
      [this.lacks.has('max_tokens') ? 'max_completion_tokens' : 'max_tokens']: max_tokens,
      ...(!this.lacks.has('stream_options') && { stream_options }),
      ...(!this.lacks.has('response_format') && { response_format }),
      ...(effort && { reasoning_effort: effort }),
      ...(effort && this.served.hasTemplate && { chat_template_kwargs: template }),
    };
  }

  private async request(question: Question): Promise<Completion> {
    const text = textOf(question);
    await this.readingCheck?.require(sizeOf(text));
    const completion = await this.send(question, this.window.replyTokens);
    this.window.refuseIfCut(text, completion);
    if (completion.finish === 'content-filter') {
      throw new ModelFailure('its answer was stopped by a content filter', 'Use another model.', { kind: 'unfit' });
    }
    if (!this.hasAnswered) this.checkEffort(completion);
    this.hasAnswered = true;
    this.callsTools ||= completion.calls.length > 0;
    return completion;
  }

  private async send(question: Question, maxOutputTokens: number): Promise<Completion> {
    this.meter();
    if (!(await this.observer.mayGoOn())) throw new OverBudget('The run has reached a cap.');
    const { stream } = await this.chat.doStream({ ...question, maxOutputTokens, abortSignal: this.observer.signal });
    const completion = emptyCompletion();
    try {
      await readStream(stream, completion, maxOutputTokens);
      return completion;
    } finally {
      this.totals = withRequest(this.totals, textOf(question), completion);
      this.unmetered = { ...this.totals, model: completion.model ?? this.served.model };
    }
  }

  /** Most local servers accept an effort for any model, and ignore it. */
  private checkEffort({ thought, text, reasoningTokens }: Completion): void {
    const { effort } = this.endpoint;
    const reasoned = Boolean(thought.trim() || reasoningTokens || /^(?!\s*<think>\s*<\/).*<\/think>/s.test(text));
    if (effort && reasoned === (effort === 'none')) {
      const seen = reasoned ? 'still reasons' : 'shows no reasoning';
      this.observer.notice(
        `\`effort\` is ${effort}, but ${this.served.model} ${seen}, so it may not take that setting.`,
      );
    }
  }
}
