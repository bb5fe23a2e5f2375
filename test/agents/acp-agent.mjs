// An ACP agent whose argument says how its one turn goes. It never exits by itself.
import { writeFileSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';

const [turn] = process.argv.slice(2);
const options = ['small', 'large'].map((value) => ({ value, name: value }));
const model = { id: 'model', name: 'Model', category: 'model', type: 'select', currentValue: 'small', options };

async function prompt({ params: { sessionId, prompt }, client }) {
  const update = (update) => client.notify('session/update', { sessionId, update });
  if (turn === 'refuses') throw acp.RequestError.authRequired();
  if (turn === 'stumbles') throw new acp.RequestError(-32_603, "ENOENT: no such file 'src/rate-limit.js'");
  if (turn === 'reports') {
    await update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: 'Rate limited: done.' } });
    return { stopReason: 'end_turn', usage: { inputTokens: 10, outputTokens: 20, totalTokens: 30 } };
  }
  if (turn === 'crashes') process.exit(1);
  if (turn === 'limited') {
    await update({
      sessionUpdate: 'agent_message_chunk',
      content: { type: 'text', text: 'exceeded retry limit, last status: 429 Too Many Requests' },
    });
    return { stopReason: 'end_turn' };
  }
  const { outcome } = await client.request('session/request_permission', {
    sessionId,
    toolCall: { toolCallId: 'write' },
    options: ['reject_once', 'allow_once'].map((kind) => ({ kind, name: kind, optionId: kind })),
  });
  writeFileSync(process.env.DF_OUT, `${prompt[0].text}, ${model.currentValue}, ${outcome.optionId}`);
  await update({ sessionUpdate: 'usage_update', used: 1, size: 9, cost: { amount: 0.5, currency: 'USD' } });
  return {
    stopReason: 'end_turn',
    usage: { inputTokens: 10, cachedReadTokens: 90, outputTokens: 20, totalTokens: 120 },
  };
}

acp
  .agent({ name: 'scripted' })
  .onRequest('initialize', () => ({ protocolVersion: acp.PROTOCOL_VERSION }))
  .onRequest('session/new', () => ({ sessionId: 'one', configOptions: [model] }))
  .onRequest('session/set_config_option', ({ params }) => ({
    configOptions: [Object.assign(model, { currentValue: params.value })],
  }))
  .onRequest('session/prompt', prompt)
  .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
setInterval(() => {}, 1000);
