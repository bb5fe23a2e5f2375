import * as z from 'zod';
import type { Endpoint } from './endpoint.ts';
import { ModelFailure } from './failure.ts';
import { answeringModel, inquire, isNamed, type ListedModel, listModels, tokenCount } from './listing.ts';

const ASSUMED_CONTEXT = 32_768;
const OLLAMA_DEFAULT_CONTEXT = 4096;
/** Hosted APIs that list no context size, but answer a prompt that is too long with an error. */
const REFUSES_OVERFLOW = /^(api\.(openai|anthropic|deepseek)\.com|generativelanguage\.googleapis\.com)$/;

interface Abilities {
  context?: number;
  callsTools?: boolean;
  /** Whether it takes `chat_template_kwargs`, through which `effort` reaches a local model. */
  hasTemplate?: boolean;
}

export interface Served extends Abilities {
  model: string;
  context: number;
  contextIs: 'declared' | 'reported' | 'assumed';
  /** Whether nothing is known that would stop it cutting a long prompt in silence. */
  mayCut: boolean;
  /** The settings that the server will not honour. */
  warnings: string[];
}

/** What the server says of its model. Many say little, and a named model is tried whatever /models answers. */
export async function discover(endpoint: Endpoint, known?: ListedModel[]): Promise<Served> {
  const listed =
    known ??
    (await listModels(endpoint).catch((error): ListedModel[] | Promise<never> =>
      endpoint.model ? [] : Promise.reject(error),
    ));
  const entry = answeringModel(listed, endpoint.model);
  const model = endpoint.model ?? entry?.id;
  if (!model) throw new ModelFailure('/models lists no model', 'Load one, or name one in `model`.');

  const listedContext = entry?.max_model_len ?? entry?.context_length ?? entry?.context_window;
  const { context: reported, ...abilities } = listedContext
    ? { context: listedContext }
    : await Promise.any([llamaServer, ollama, lmStudio].map((ask) => ask(endpoint, model))).catch(
        (): Abilities => ({}),
      );
  const declared = endpoint.context;
  const context = Math.min(declared ?? reported ?? ASSUMED_CONTEXT, reported ?? Infinity);
  const warnings = [
    entry &&
      !isNamed(entry.id, model) &&
      `\`model\` is ${model}, but the server has only ${entry.id}, so that is what answers.`,
    declared && declared > context && `\`context\` is ${declared}, but the server has ${context} tokens, which holds.`,
    (endpoint.max_tokens ?? 0) > context / 2 && `\`max_tokens\` is held to half the context of ${context} tokens.`,
  ].filter((warning) => typeof warning === 'string');
  const contextIs = context === reported ? 'reported' : declared ? 'declared' : 'assumed';
  const mayCut = contextIs === 'assumed' && !REFUSES_OVERFLOW.test(new URL(endpoint.url).hostname);
  return { ...abilities, model, context, contextIs, mayCut, warnings };
}

const llamaProps = z.object({
  default_generation_settings: z.object({ n_ctx: tokenCount }),
  chat_template_caps: z.object({ supports_tools: z.boolean().optional() }).optional(),
});

async function llamaServer(endpoint: Endpoint, model: string): Promise<Abilities> {
  let props = await inquire(endpoint, '../props', llamaProps);
  // A router has no context of its own.
  if (!props.default_generation_settings.n_ctx) {
    props = await inquire(endpoint, `../props?model=${encodeURIComponent(model)}`, llamaProps);
  }
  const context = props.default_generation_settings.n_ctx;
  return { context, callsTools: props.chat_template_caps?.supports_tools, hasTemplate: true };
}

const ollamaRunning = z.object({ models: z.array(z.object({ name: z.string(), context_length: tokenCount })) });

/** Ollama cuts a prompt in silence, and settles a model's context only when it loads it. */
async function ollama(endpoint: Endpoint, model: string): Promise<Abilities> {
  const find = async () =>
    (await inquire(endpoint, '../api/ps', ollamaRunning)).models.find(({ name }) => isNamed(name, model));
  let running = await find();
  if (!running) {
    const load = { method: 'POST', body: JSON.stringify({ model }), signal: AbortSignal.timeout(endpoint.idle_ms) };
    await inquire(endpoint, '../api/generate', z.object({}), load).catch(() => undefined);
    running = await find();
  }
  return { context: running?.context_length ?? endpoint.context ?? OLLAMA_DEFAULT_CONTEXT };
}

const studioModels = z.object({ data: z.array(z.object({ id: z.string(), loaded_context_length: tokenCount })) });

async function lmStudio(endpoint: Endpoint, model: string): Promise<Abilities> {
  const { data } = await inquire(endpoint, '../api/v0/models', studioModels);
  const context = data.find(({ id }) => id === model)?.loaded_context_length;
  if (!context) throw new Error(`${model} is not loaded.`);
  return { context };
}
