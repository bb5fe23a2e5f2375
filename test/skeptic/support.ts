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

export const answers = (status, body, headers) => (response) => response.writeHead(status, headers).end(body);
export const event = (chunk) => `data: ${JSON.stringify(chunk)}\n\n`;
export const streaming = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' });

function send(response, { message, finish, promptTokens = 100, plain, ...reply }) {
  const { usage = { prompt_tokens: promptTokens, completion_tokens: 20 } } = reply;
  if (plain) return response.end(JSON.stringify({ choices: [{ message, finish_reason: finish }], usage }));
  const { content, tool_calls = [], ...rest } = message;
  const deltas = [
    rest,
    ...(content?.match(/.{1,40}/gs) ?? []).map((piece) => ({ content: piece })),
    ...tool_calls.map((call, index) => ({ tool_calls: [{ ...call, index }] })),
  ];
  const chunks = [...deltas.map((delta) => ({ delta })), { delta: {}, finish_reason: finish }];
  const events = [...chunks.map((choice) => ({ choices: [choice] })), { choices: [], usage }];
  return streaming(response).end(`${events.map(event).join('')}data: [DONE]\n\n`);
}

/**
 * An OpenAI-compatible server that gives each reply in turn, then repeats the last. A function returns a reply or
 * answers by itself. `pages` holds the JSON at other paths.
 */
export async function startModel(replies, models = ['first', 'second'], pages = {}) {
  const requests = [];
  const keys = [];
  const listing = { data: models.map((id) => (typeof id === 'string' ? { id } : id)) };
  const server = createServer(async (request, response) => {
    keys.push(request.headers.authorization);
    const page = { '/v1/models': listing, ...pages }[request.url];
    if (page) return response.end(JSON.stringify(typeof page === 'function' ? page() : page));
    if (request.url !== '/v1/chat/completions') return response.writeHead(404).end();
    const body = await json(request);
    const next = replies[requests.push(body) - 1] ?? replies.at(-1);
    const reply = typeof next === 'function' ? await next(response, body) : next;
    return reply?.message && send(response, reply);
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
  await client.connect(new StdioClientTransport({ ...launch, stderr: 'ignore' }));
  onTestFinished(() => client.close());
  return client;
}

export const ONE_LENS = { DF_SKEPTIC_LENSES: 'hawk' };
export const ALL_LENSES = { DF_SKEPTIC_LENSES: '' };

/** Through one lens, unless `env` says otherwise. */
export async function challenge(replies, input = {}, env = {}, pages = {}) {
  const model = await startModel(replies, undefined, pages);
  const skeptic = await startSkeptic(model.url, { ...ONE_LENS, ...env });
  const result = await skeptic.callTool(challengeOf(input));
  return { ...model, result, text: result.content[0].text };
}
