import { closeSync, openSync, writeFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import * as z from 'zod';
import { messageOf } from '../../system/errors.ts';
import { installed } from '../../system/installation.ts';
import type { AgentCall, AgentResult } from '../call.ts';
import type { ModelServerAgent } from './settings.ts';

// The step's deadline ends the call; the SDK's own would end it after a minute.
const NO_TIMEOUT_MS = 2 ** 31 - 1;

const answerSchema = z.object({
  review: z.string(),
  usage: z.object({ inputTokens: z.number().optional(), outputTokens: z.number().optional() }),
});
const failureSchema = z.array(z.object({ text: z.string() }));

/** Asks a model through the Skeptic's MCP server, started as a process of its own for this one review. */
export async function callModelServer(agent: ModelServerAgent, call: AgentCall): Promise<AgentResult> {
  const key = agent.key_env && process.env[agent.key_env];
  const env = {
    ...call.env,
    DF_SKEPTIC_URL: agent.url,
    ...(agent.model && { DF_SKEPTIC_MODEL: agent.model }),
    ...(key && { DF_SKEPTIC_API_KEY: key }),
  };
  const { task, goal, diff = '', evidence, challenge: earlier, refusal } = call.documents;
  const input = {
    snapshot: call.workspace,
    protocol: call.protocol,
    task: task ?? goal,
    diff,
    evidence,
    earlier,
    refusal,
  };
  const stderr = openSync(call.log, 'w');
  const client = new Client({ name: 'dark-factory', version: '1' });
  try {
    const args = [installed('dist/skeptic.js')];
    await client.connect(new StdioClientTransport({ command: process.execPath, args, env, stderr }));
    const options = { signal: call.signal, timeout: NO_TIMEOUT_MS };
    const result = await client.callTool({ name: 'challenge_agent', arguments: input }, undefined, options);
    if (result.isError) throw new Error(failureSchema.parse(result.content)[0]?.text);
    const { review, usage } = answerSchema.parse(result.structuredContent);
    writeFileSync(call.out, review);
    call.meter({ ...usage, billed: Boolean(key) });
    return { account: 'The model answered.' };
  } catch (error) {
    call.signal.throwIfAborted();
    return { account: messageOf(error), trouble: { kind: 'setup', message: messageOf(error) } };
  } finally {
    await client.close();
    closeSync(stderr);
  }
}
