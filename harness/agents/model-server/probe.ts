import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { remove } from '../../system/files.ts';
import type { Probe } from '../probe.ts';
import { LEAST_CONTEXT } from './context-window.ts';
import { discover } from './discover.ts';
import { type Endpoint, endpointOf } from './endpoint.ts';
import { ENLARGE_CONTEXT, troubleOf } from './failure.ts';
import { answeringModel, inquire, listModels } from './listing.ts';
import { ensureServing } from './serve.ts';
import type { ModelServerAgent } from './settings.ts';

const ROOMY_CONTEXT = 16_384;

interface Options {
  /** Contact nothing and start nothing. */
  offline?: boolean;
  lineFolder?: string;
}

/** Checks the server, the key, the model and its context, with no model call. */
export async function probeServer(agent: ModelServerAgent, options: Options = {}): Promise<Probe> {
  const { offline, lineFolder = process.cwd() } = options;
  if (offline) return { ok: true, detail: `${agent.url}, which was not tried` };
  const endpoint = endpointOf(agent);
  const stops: (() => Promise<void>)[] = [];
  const logFolder = mkdtempSync(join(tmpdir(), 'dark-factory-probe-'));
  // The server has a process group of its own, which Ctrl-C does not reach.
  const interrupt = new AbortController();
  const onSignal = (signal: NodeJS.Signals) => {
    interrupt.abort();
    void cleanUp().then(() => process.kill(process.pid, signal));
  };
  const cleanUp = async () => {
    process.off('SIGINT', onSignal).off('SIGTERM', onSignal);
    await Promise.all(stops.map((stop) => stop()));
    remove(logFolder);
  };
  try {
    if (agent.serve) {
      process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
      const afterwards = (stop: () => Promise<void>) => stops.push(stop);
      const host = { lineFolder, logFolder, signal: interrupt.signal, notice() {}, afterwards };
      await ensureServing(agent.serve, endpoint, host);
    }
    return await examine(endpoint);
  } catch (error) {
    return { ok: false, detail: troubleOf(error, endpoint).message };
  } finally {
    await cleanUp();
  }
}

async function examine(endpoint: Endpoint): Promise<Probe> {
  const listed = await listModels(endpoint);
  // llama-server lists its models to anyone, so the key is tried on another page.
  if (listed[0]?.owned_by === 'llamacpp') await inquire(endpoint, '../props', z.object({}));
  if (endpoint.model && !answeringModel(listed, endpoint.model)) {
    const names = listed.slice(0, 10).map(({ id }) => id);
    const fix = names.length > 0 ? `Set \`model\` to one that it does, such as ${names.join(', ')}.` : 'Load it.';
    return { ok: false, detail: `${endpoint.url} does not list ${endpoint.model}. ${fix}` };
  }
  const { model, context, contextIs, warnings } = await discover(endpoint, listed);
  const ok = context >= LEAST_CONTEXT;
  const sentences = [
    `${endpoint.url} serves ${answeringModel(listed, model)?.id ?? model}, with a context of ${context} tokens (${contextIs}).`,
    contextIs === 'assumed' && 'The server does not give the size: set `context`.',
    !ok && `A review needs ${LEAST_CONTEXT}. ${ENLARGE_CONTEXT}`,
    ok && context < ROOMY_CONTEXT && `That will do for the Skeptic; other personas want ${ROOMY_CONTEXT} or more.`,
    ...warnings,
  ];
  return { ok, detail: sentences.filter(Boolean).join(' ') };
}
