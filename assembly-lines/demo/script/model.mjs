import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const tokensIn = (value) => Math.ceil(JSON.stringify(value).length / 3);

/** Plays the Skeptic's local model: it lists the snapshot's source, then is satisfied. */
function reply(messages) {
  const hasLooked = messages.some(({ role }) => role === 'tool');
  const [name, input] = hasLooked
    ? ['submit_review', { verdict: 'SATISFIED', findings: [], reasoning: 'I found no case that breaks it.' }]
    : ['list_files', { path: 'src' }];
  const call = {
    id: `call-${messages.length}`,
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  };
  return {
    choices: [{ message: { role: 'assistant', content: null, tool_calls: [call] }, finish_reason: 'tool_calls' }],
    usage: { prompt_tokens: tokensIn(messages), completion_tokens: tokensIn(call) },
  };
}

const server = createServer(async (request, response) => {
  if (request.method !== 'POST') return response.writeHead(404).end();
  const { messages } = await json(request);
  response.setHeader('content-type', 'application/json').end(JSON.stringify(reply(messages)));
});
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/v1`));
