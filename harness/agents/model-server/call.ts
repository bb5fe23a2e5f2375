import { readFileSync, writeFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { LoggingMessageNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { remove } from '../../system/files.ts';
import { bills } from '../bills.ts';
import type { AgentCall, AgentResult, Trouble } from '../call.ts';
import { mayGoOnRequest, type Report } from '../tool-loop/engine-link.ts';
import type { Assignment } from '../tool-loop/worker.ts';
import { endpointOf, variablesOf } from './endpoint.ts';
import { type Errand, runErrand } from './errand.ts';
import { troubleOf } from './failure.ts';
import { ensureServing } from './serve.ts';
import type { ModelServerAgent } from './settings.ts';

/** The servers whose want of token counts the operator has been told of. */
const uncounted = new Set<string>();

export async function callModelServer(agent: ModelServerAgent, call: AgentCall): Promise<AgentResult> {
  if (bills(agent, call.env) && call.usdLeft <= 0) return { account: '', trouble: { kind: 'budget' } };
  const endpoint = endpointOf(agent);
  let trouble: Trouble;
  try {
    if (agent.serve) {
      const lineFolder = call.env.DF_LINE ?? process.cwd();
      await ensureServing(agent.serve, endpoint, { ...call, lineFolder, logFolder: call.shared });
    }
    const errand = call.writes === 'challenge' ? challenge(agent, call) : assignment(agent, call);
    const { isError, content, _meta } = await runErrand(errand, clientFor(agent, call), call);
    const text = content[0]?.type === 'text' ? content[0].text : '';
    if (!isError) {
      // The model's commands may have left a link there.
      remove(call.out);
      if (call.writes) writeFileSync(call.out, text, { flag: 'wx' });
      return { account: 'The model answered.' };
    }
    trouble = (_meta?.trouble as Trouble | undefined) ?? { kind: 'setup', message: text };
  } catch (error) {
    call.signal.throwIfAborted();
    trouble = troubleOf(error, endpoint);
  }
  return { account: 'message' in trouble ? trouble.message : '', trouble };
}

function challenge(agent: ModelServerAgent, { documents, workspace, protocol, instructions, env }: AgentCall): Errand {
  const { task = documents.goal, diff, evidence, challenge: earlier, refusal } = documents;
  return {
    program: 'dist/skeptic.js',
    env: { ...env, ...variablesOf(agent) },
    request: {
      name: 'challenge_agent',
      arguments: { snapshot: workspace, protocol, task, diff, evidence, earlier, refusal, instructions },
    },
  };
}

/** The key goes in the request and not in the environment, which the model's commands inherit. */
function assignment(agent: ModelServerAgent, call: AgentCall): Errand {
  const { workspace, writes, edits } = call;
  const { [agent.key_env ?? '']: _key, ...env } = call.env;
  const input: Assignment = {
    ...{ workspace, writes, edits },
    prompt: readFileSync(call.prompt, 'utf8'),
    variables: variablesOf(agent),
    shellTimeout: agent.shell_timeout,
  };
  return { program: 'dist/tool-loop.js', env, request: { name: 'play', arguments: input } };
}

function clientFor(agent: ModelServerAgent, call: AgentCall): Client {
  const client = new Client({ name: 'dark-factory', version: '1' });
  client.setNotificationHandler(LoggingMessageNotificationSchema, ({ params }) => {
    const report = params.data as Report;
    if ('notice' in report) return call.notice(report.notice);
    call.meter({ ...report.usage, billed: bills(agent, call.env) });
    if (!report.usage.estimated || uncounted.has(agent.url)) return;
    uncounted.add(agent.url);
    call.notice(`${agent.url} left tokens uncounted, so they and their cost are estimated from the size of the text.`);
  });
  client.setRequestHandler(mayGoOnRequest, async () => ({ mayGoOn: await call.mayGoOn() }));
  return client;
}
