import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { LLMock } from '@copilotkit/aimock';
import { onTestFinished } from 'vitest';

// 100 tokens in and 20 out, as each protocol spells it.
const usage = {
  input_tokens: 100,
  output_tokens: 20,
  prompt_tokens: 100,
  completion_tokens: 20,
  promptTokenCount: 100,
  candidatesTokenCount: 20,
};

export const says = (content) => ({ content, usage });
export const calls = ([name, args]) => ({ toolCalls: [{ name, arguments: JSON.stringify(args) }], usage });
export const fails = (status, more = {}) => ({
  status,
  error: { message: 'The mock says no', type: 'error' },
  ...more,
});

const personaIn = (text) => /# (Architect|Forge|Crucible|Skeptic)\\n/.exec(text)?.[1].toLowerCase();

/**
 * Starts aimock, which answers with `reply({ persona, turn, out, inputs })`. A relay keeps each request as it was sent,
 * since aimock's own journal keeps only the parts that it understands.
 */
export async function startModel(reply) {
  const mock = new LLMock({ port: 0, host: '127.0.0.1' });
  mock.on({}, ({ messages, tools }) => {
    const text = JSON.stringify(messages);
    // A request for the session's title is no turn of the work.
    if (/<session>/.test(text) && !tools?.length) return says('Title');
    return reply({
      persona: personaIn(text),
      turn: messages.filter(({ role }) => role === 'tool').length,
      out: /Write it to the file (.+?\.md)\. /.exec(text)?.[1],
      inputs: /is also a file in (.+?)\.\\n/.exec(text)?.[1],
    });
  });
  await mock.start();

  const requests = [];
  const relay = createServer(async (request, response) => {
    const { url, method, headers } = request;
    const body = await buffer(request).catch(() => Buffer.alloc(0));
    if (method === 'POST') requests.push({ url, headers, body: String(body), persona: personaIn(String(body)) });
    forward(`${mock.url}${url}`, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    )
      .on('error', () => response.destroy())
      .end(body);
  }).listen(0, '127.0.0.1');
  await once(relay, 'listening');
  onTestFinished(async () => {
    relay.close().closeAllConnections();
    await mock.stop();
  });
  return { url: `http://127.0.0.1:${relay.address().port}`, requests };
}
