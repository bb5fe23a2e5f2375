import type { ModelPrice, PriceOptions } from '@pydantic/genai-prices';
import type { Metered } from './call.ts';
import type { Common } from './settings.ts';

type Priceable = Common & { use: string; url?: string; key_env?: string };

/** Dollars for a million tokens. */
type Rates = NonNullable<Common['price']> & { cacheWrite?: number };

// Many hosts serve open weights, each at its own rate. Only a closed model's name says whose rate applies.
const CLOSED_MODEL = /^(?:claude-|gpt-(?!oss)|o\d|gemini-|grok-)/i;

/** OpenCode's names for providers that the price list spells otherwise. */
const LISTED_AS: Record<string, string> = {
  'amazon-bedrock': 'aws',
  'fireworks-ai': 'fireworks',
  'google-vertex': 'google',
  togetherai: 'together',
  xai: 'x-ai',
};

export const isFree = ({ price }: Common): boolean => price !== undefined && !Object.values(price).some(Boolean);

/** What a call cost in dollars, or undefined when that is unknown. */
export async function priceOf(agent: Priceable, totals: Metered): Promise<number | undefined> {
  if (isFree(agent)) return 0;
  const counted = totals.inputTokens !== undefined || totals.outputTokens !== undefined;
  if (counted && agent.price) return charge(agent.price, totals);
  // An agent that has no price for its model reports that tokens cost nothing.
  if (totals.usd || !(totals.inputTokens || totals.outputTokens)) return totals.usd;
  const rates = await listedRates(agent, totals);
  return rates && charge(rates, totals);
}

/** Whether the agent's calls will have a price, as far as can be told before making one. */
export async function hasPrice(agent: Priceable): Promise<boolean> {
  if (agent.price || agent.use === 'claude-code') return true;
  if (agent.use === 'command' || agent.use === 'inbox') return false;
  return (await listedRates(agent, { billed: Boolean(agent.key_env) })) !== undefined;
}

function charge({ input, output, cached = input, cacheWrite = input }: Rates, totals: Metered): number {
  const { inputTokens = 0, cachedTokens = 0, cacheWriteTokens = 0, outputTokens = 0 } = totals;
  const fresh = Math.max(0, inputTokens - cachedTokens - cacheWriteTokens);
  return (fresh * input + cachedTokens * cached + cacheWriteTokens * cacheWrite + outputTokens * output) / 1e6;
}

async function listedRates(agent: Priceable, totals: Metered): Promise<Rates | undefined> {
  const listing = listingOf(agent, totals);
  if (!listing) return undefined;
  const { calcPrice } = await import('@pydantic/genai-prices');
  const { model, ...host } = listing;
  const found = calcPrice({}, model, host);
  // The list matches provider names loosely, and would take "my-openai-proxy" for OpenAI.
  if (!found || (host.providerId && host.providerId !== found.provider.id)) return undefined;
  const [input, output, cached, cacheWrite] = ['input', 'output', 'cache_read', 'cache_write'].map((unit) =>
    baseRate(found.model_price[`${unit}_mtok`]),
  );
  return input === undefined || output === undefined ? undefined : { input, output, cached, cacheWrite };
}

/** A long-context tier depends on the size of one request, which a sum over many does not tell. */
const baseRate = (rate: ModelPrice[string]) => (typeof rate === 'object' ? rate.base : rate);

/** The model, and whatever says who hosts it. */
function listingOf(agent: Priceable, totals: Metered): (PriceOptions & { model: string }) | undefined {
  const model = totals.model ?? agent.model;
  if (!model) return undefined;
  if (agent.use === 'openai-compatible')
    return totals.billed && agent.url ? { model, providerApiUrl: agent.url } : undefined;
  const provider = agent.use === 'opencode' && /^([^/]+)\//.exec(agent.model ?? model)?.[1];
  if (!provider) return CLOSED_MODEL.test(model) ? { model } : undefined;
  const unprefixed = model.startsWith(`${provider}/`) ? model.slice(provider.length + 1) : model;
  return { model: unprefixed, providerId: LISTED_AS[provider] ?? provider };
}
