import type { Duplex } from 'node:stream';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { messageOf } from '../../system/errors.ts';
import { installed } from '../../system/installation.ts';
import { runProcess } from '../../system/process.ts';
import type { AgentCall } from '../call.ts';
import { widened } from '../process/widened.ts';
import { FROM_ENGINE, NO_TIMEOUT_MS } from '../tool-loop/engine-link.ts';

/** An MCP server to start for this one call, and what to ask of it. */
export interface Errand {
  program: string;
  env: Record<string, string>;
  request: { name: string; arguments: Record<string, unknown> };
}

const ON_CHANNEL = ['bash', '--norc', '-c', 'exec "$@" <&3 >&3 3>&-', 'errand'] as const;

/** The whole process is confined, so its file tools are held as its shell is. Nothing that it started outlives it. */
export async function runErrand({ program, env, request }: Errand, client: Client, call: AgentCall) {
  const { workspace: cwd, log, groups } = call;
  const over = new AbortController();
  let result: CallToolResult | undefined;
  let failure: unknown;
  async function ask(channel: Duplex) {
    channel.once('close', () => void client.close());
    // This transport is the SDK's one over a pair of streams, and either side can use it.
    await client.connect(new StdioServerTransport(channel, channel));
    const marked = { ...request, _meta: { [FROM_ENGINE]: true } };
    result = (await client.callTool(marked, undefined, { timeout: NO_TIMEOUT_MS })) as CallToolResult;
  }
  const ending = await runProcess({
    ...{ cwd, env, log, groups, wholeTree: true },
    command: [...ON_CHANNEL, process.execPath, installed(program)],
    confinement: widened(call.confinement, { readable: [process.execPath, installed('dist'), installed('personas')] }),
    signal: AbortSignal.any([call.signal, over.signal]),
    serve(channel) {
      channel.on('error', () => channel.destroy());
      ask(channel)
        .catch((error) => (failure = error))
        .finally(() => over.abort());
    },
  }).catch((error) => {
    if (error !== over.signal.reason) throw error;
  });
  if (result) return result;
  throw new Error(`The agent's process failed (${ending ? `it ${ending.how}` : messageOf(failure)}). See ${log}.`);
}
