import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { onTestFinished } from 'vitest';

const project = resolve(import.meta.dirname, '../..');

export const serverFile = join(project, 'dist/skeptic.js');

export function makeFolder(files) {
  const folder = mkdtempSync(join(tmpdir(), 'skeptic é '));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

export const satisfied = { verdict: 'SATISFIED', findings: [], reasoning: 'Tried an empty list.' };

export const says = (content) => ({ message: { content }, finish: 'stop' });
export const calls = (...toolCalls) => ({
  message: {
    tool_calls: toolCalls.map(([name, input], index) => ({
      id: `call-${index}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    })),
  },
  finish: 'tool_calls',
});
export const submits = (review) => calls(['submit_review', review]);

/** An OpenAI-compatible server that gives each reply in turn, then repeats the last. A function answers by itself. */
export async function startModel(replies, models = ['first', 'second']) {
  const requests = [];
  const keys = [];
  const server = createServer(async (request, response) => {
    keys.push(request.headers.authorization);
    if (request.url === '/v1/models') return response.end(JSON.stringify({ data: models.map((id) => ({ id })) }));
    if (request.url !== '/v1/chat/completions') return response.writeHead(404).end();
    requests.push(await json(request));
    const reply = replies[requests.length - 1] ?? replies.at(-1);
    if (typeof reply === 'function') return reply(response);
    const choices = [{ message: { role: 'assistant', ...reply.message }, finish_reason: reply.finish }];
    response.end(
      JSON.stringify({ choices, usage: { prompt_tokens: reply.promptTokens ?? 100, completion_tokens: 20 } }),
    );
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  const stop = () => new Promise((closed) => server.close(closed).closeAllConnections());
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${server.address().port}/v1`, requests, keys, stop };
}

export const challengeOf = (input = {}) => ({
  name: 'challenge_agent',
  arguments: {
    snapshot: input.snapshot ?? makeFolder({ 'average.js': 'const sum = 0;\nreturn sum / list.length;\n' }),
    task: 'Average a list',
    diff: '+return sum / list.length;',
    ...input,
  },
});

/** Starts the real server. The URL is required, so that no test falls back on the default. */
export async function startSkeptic(url, env = {}) {
  const client = new Client({ name: 'test', version: '0' });
  const launch = { command: process.execPath, args: [serverFile], env: { ...env, DF_SKEPTIC_URL: url.toString() } };
  await client.connect(new StdioClientTransport(launch));
  onTestFinished(() => client.close());
  return client;
}

export async function challenge(replies, input = {}, env = {}) {
  const model = await startModel(replies);
  const skeptic = await startSkeptic(model.url, env);
  const result = await skeptic.callTool(challengeOf(input));
  return { ...model, result, text: result.content[0].text };
}
