// Plays an agent that prints a great deal: `flood.mjs acp BYTES`, `acp-line BYTES`, or `model COMMAND` for a model server.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';

const [kind, given] = process.argv.slice(2);
const asLine = (message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`;

async function speakAcp() {
  const update = { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: 'Some words. '.repeat(300) } };
  const words = asLine({ method: 'session/update', params: { sessionId: 'one', update } }).repeat(16);
  const piece = kind === 'acp' ? words : words.replaceAll('\n', ' ');
  const results = { initialize: { protocolVersion: 1 }, 'session/new': { sessionId: 'one' } };
  for await (const line of createInterface(process.stdin)) {
    const { id, method } = JSON.parse(line);
    if (method === 'session/prompt') {
      writeFileSync('built.txt', 'Built.');
      writeFileSync(process.env.DF_OUT, '---\nstatus: done\n---\nDone.\n');
      for (let left = Number(given); left > 0; left -= piece.length)
        if (!process.stdout.write(piece)) await once(process.stdout, 'drain');
      process.stdout.write('\n');
    }
    process.stdout.write(asLine({ id, result: results[method] ?? { stopReason: 'end_turn' } }));
  }
}

/** Runs the command, and then has the tool loop's own process tell its peak memory, which it prints. */
function serveModel() {
  const turns = [
    ['shell', { command: `echo Built. >built.txt; ${given}` }],
    ['shell', { command: 'grep VmHWM /proc/$PPID/status' }],
    ['submit_briefing', { status: 'done', summary: 'Done.' }],
  ];
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(404).end();
    const { messages } = await json(request);
    const results = messages.filter(({ role }) => role === 'tool');
    if (results.length === 2) console.log(/(\d+) kB/.exec(results[1].content)?.[1] ?? 0);
    const [name, input] = turns[Math.min(results.length, 2)];
    const call = {
      id: `call-${results.length}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    };
    const choices = [
      { message: { role: 'assistant', content: null, tool_calls: [call] }, finish_reason: 'tool_calls' },
    ];
    const usage = { prompt_tokens: JSON.stringify(messages).length, completion_tokens: 20 };
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ choices, usage }));
  });
  server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/v1`));
}

if (kind === 'model') serveModel();
else await speakAcp();
