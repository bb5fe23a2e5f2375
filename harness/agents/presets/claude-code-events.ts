import type { Reading, Tokens } from './preset.ts';

type Usage = Partial<Record<`${'input' | 'output' | 'cache_read_input' | 'cache_creation_input'}_tokens`, number>>;
type Message = { id?: string; model?: string; usage?: Usage };

export interface ClaudeEvent {
  type?: string;
  subtype?: string;
  message?: Message;
  event?: { type?: string; message?: Message; usage?: Usage };
  rate_limit_info?: { status?: string; resetsAt?: number };
  error?: string;
  error_status?: number | null;
  retry_delay_ms?: number;
  is_error?: boolean;
  api_error_status?: number | null;
  result?: string;
  total_cost_usd?: number;
  usage?: Usage;
  modelUsage?: Record<string, unknown>;
  permission_denials?: { tool_name: string }[];
}

export function readClaudeEvent(line: ClaudeEvent): Reading | undefined {
  const { type, subtype, event, rate_limit_info: limit } = line;
  const message = type === 'assistant' ? line.message : event?.message;
  // It words its own errors as a message from the model "<synthetic>".
  if (message && message.model !== '<synthetic>')
    return { working: true, model: message.model, request: { id: message.id, ...tokensIn(message.usage) } };
  if (event?.usage) return { request: { outputTokens: event.usage.output_tokens } };
  if (limit?.status === 'rejected' && limit.resetsAt) return { resetAt: limit.resetsAt * 1000 };
  if (subtype === 'api_retry') {
    const status = line.error_status ?? undefined;
    const text = status ? (line.error ?? '') : 'Connection failed.';
    return { retry: { text, status, resetAt: Date.now() + (line.retry_delay_ms ?? 0) } };
  }
  return type === 'result' ? readResult(line) : undefined;
}

function readResult(result: ClaudeEvent): Reading {
  const said = result.result ?? result.subtype ?? '';
  const denied = [...new Set(result.permission_denials?.map(({ tool_name }) => tool_name))].join(', ');
  // It charges a gateway's other models as if they were its own.
  const isPriced = Object.keys(result.modelUsage ?? {}).every((model) => model.includes('claude'));
  return {
    ended: 'surely',
    said,
    totals: { ...tokensIn(result.usage), usd: isPriced ? result.total_cost_usd : undefined },
    // An API error still has the subtype "success".
    failure: result.is_error ? { text: said, status: result.api_error_status ?? undefined } : undefined,
    outOfBudget: result.subtype === 'error_max_budget_usd',
    notice: denied && `Claude Code's own permissions denied it ${denied}.`,
  };
}

function tokensIn(usage?: Usage): Tokens {
  if (!usage) return {};
  const {
    input_tokens = 0,
    cache_read_input_tokens: cachedTokens,
    cache_creation_input_tokens: cacheWriteTokens,
  } = usage;
  const inputTokens = input_tokens + (cachedTokens ?? 0) + (cacheWriteTokens ?? 0);
  return { inputTokens, cachedTokens, cacheWriteTokens, outputTokens: usage.output_tokens };
}
