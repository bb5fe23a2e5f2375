import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { CallToolResult, ServerNotification, ServerRequest } from '@modelcontextprotocol/sdk/types.js';
import manifest from '../../../package.json' with { type: 'json' };
import type { Trouble } from '../call.ts';
import { type Endpoint, withVariables } from '../model-server/endpoint.ts';
import { OverBudget, troubleOf } from '../model-server/failure.ts';
import { Model, type Observer } from '../model-server/model.ts';
import { FROM_ENGINE, mayGoOnRequest, mayGoOnResult, NO_TIMEOUT_MS, type Report } from './engine-link.ts';

const HEARTBEAT_MS = 10_000;

export function serveOnStdio(name: string, register: (server: McpServer) => void): void {
  const server = new McpServer({ name, version: manifest.version }, { capabilities: { logging: {} } });
  register(server);
  // A request to a slow model would otherwise keep an orphaned server alive.
  process.stdin.once('close', () => process.exit());
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.once(signal, () => process.exit(1));
  void server.connect(new StdioServerTransport());
}

const failed = (text: string, trouble: Trouble): CallToolResult => ({
  isError: true,
  content: [{ type: 'text', text }],
  _meta: { trouble },
});

/** Does a tool's work with a model. A failure becomes an error result, with its kind in `_meta.trouble`. */
export async function withModel(
  endpoint: Endpoint,
  { signal, sendNotification, sendRequest, _meta }: RequestHandlerExtra<ServerRequest, ServerNotification>,
  work: (model: Model) => Promise<CallToolResult>,
): Promise<CallToolResult> {
  const send = (notification: ServerNotification) => void sendNotification(notification).catch(() => undefined);
  const report = (data: Report) => send({ method: 'notifications/message', params: { level: 'info', data } });
  const isForEngine = Boolean(_meta?.[FROM_ENGINE]);
  const worded = (text: string) => (isForEngine ? text : withVariables(text));
  // The SDK's type lists only the protocol's own methods.
  const question = { method: mayGoOnRequest.shape.method.value } as unknown as ServerRequest;
  const observer: Observer = {
    signal,
    notice: (text) => report({ notice: worded(text) }),
    meter: (usage) => report({ usage }),
    mayGoOn: async () =>
      !isForEngine || (await sendRequest(question, mayGoOnResult, { signal, timeout: NO_TIMEOUT_MS })).mayGoOn,
  };
  // Most clients give up on a tool that shows no progress for a minute.
  let progress = 0;
  const progressToken = _meta?.progressToken;
  const heartbeat = setInterval(() => {
    if (progressToken === undefined) return;
    send({ method: 'notifications/progress', params: { progressToken, progress: ++progress } });
  }, HEARTBEAT_MS);
  let model: Model | undefined;
  try {
    model = await Model.connect(endpoint, observer);
    return await work(model);
  } catch (error) {
    if (error instanceof OverBudget) return failed(error.message, { kind: 'budget' });
    const trouble = troubleOf(error, endpoint);
    return failed(worded(trouble.message), trouble);
  } finally {
    model?.meter();
    clearInterval(heartbeat);
  }
}
