import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { CallToolResult, ServerNotification, ServerRequest } from '@modelcontextprotocol/sdk/types.js';
import manifest from '../../../package.json' with { type: 'json' };
import type { Endpoint } from '../model-server/endpoint.ts';
import { troubleOf } from '../model-server/failure.ts';
import { Model, type Observer } from '../model-server/model.ts';

const HEARTBEAT_MS = 10_000;

/** What the loop's process tells its caller as it goes, as the data of MCP log messages. */
export type Report = { notice: string } | { usage: Parameters<Observer['meter']>[0] };

export function serveOnStdio(name: string, register: (server: McpServer) => void): void {
  const server = new McpServer({ name, version: manifest.version }, { capabilities: { logging: {} } });
  register(server);
  // A request to a slow model would otherwise keep an orphaned server alive.
  process.stdin.once('close', () => process.exit());
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.once(signal, () => process.exit(1));
  void server.connect(new StdioServerTransport());
}

/** Does a tool's work with a model. A failure becomes an error result, with its kind in `_meta.trouble`. */
export async function withModel(
  endpoint: Endpoint,
  { signal, sendNotification, _meta }: RequestHandlerExtra<ServerRequest, ServerNotification>,
  work: (model: Model) => Promise<CallToolResult>,
): Promise<CallToolResult> {
  const send = (notification: ServerNotification) => void sendNotification(notification).catch(() => undefined);
  const report = (data: Report) => send({ method: 'notifications/message', params: { level: 'info', data } });
  const observer: Observer = { signal, notice: (notice) => report({ notice }), meter: (usage) => report({ usage }) };
  // Most clients give up on a tool that shows no progress for a minute.
  let progress = 0;
  const progressToken = _meta?.progressToken;
  const heartbeat = setInterval(() => {
    if (progressToken === undefined) return;
    send({ method: 'notifications/progress', params: { progressToken, progress: ++progress } });
  }, HEARTBEAT_MS);
  try {
    return await work(await Model.connect(endpoint, observer));
  } catch (error) {
    const trouble = troubleOf(error, endpoint);
    return { isError: true, content: [{ type: 'text', text: trouble.message }], _meta: { trouble } };
  } finally {
    clearInterval(heartbeat);
  }
}
