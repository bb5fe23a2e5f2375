// How many prompt tokens llama-server really processes for four lenses, against one.
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { execaSync } from 'execa';
import { whyNoLlama, withLlamaServer } from '../real/local-model-server.mjs';

const TARGET = 1.5;
const SKEPTIC = fileURLToPath(new URL('../../dist/skeptic.js', import.meta.url));
const DIFFS = { small: { files: 1, functions: 8 }, large: { files: 4, functions: 14 } };

const source = (file, functions, operator) =>
  Array.from(
    { length: functions },
    (_, index) =>
      `export function shipping${file}x${index}(order) {\n  const total = order.items.reduce((sum, item) => sum + item.price, 0);\n  return total ${operator} ${50 + index} ? 0 : ${file + 5};\n}\n`,
  ).join('\n');

function makeChange({ files, functions }) {
  const snapshot = mkdtempSync(join(tmpdir(), 'dark-factory-lenses-'));
  const git = (...args) => execaSync('git', args, { cwd: snapshot }).stdout;
  const write = (operator) => {
    for (let file = 0; file < files; file++)
      writeFileSync(join(snapshot, `zone${file}.js`), source(file, functions, operator));
  };
  git('init', '--quiet');
  write('>');
  git('add', '.');
  write('>=');
  return { snapshot, task: 'Shipping is free at the threshold, not only above it.', diff: git('diff', '--no-color') };
}

/** The server reads each prompt for real, but the reply is a scripted pass. On a CPU, writing replies takes longest. */
async function scriptedFront(origin) {
  const front = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.end(await (await fetch(origin + request.url)).text());
    const body = JSON.stringify({ ...(await json(request)), stream: false, max_tokens: 1 });
    const { usage } = await (await fetch(origin + request.url, { method: 'POST', body })).json();
    return response.end(JSON.stringify({ usage, choices: [{ message: { content: '{"verdict":"SATISFIED"}' } }] }));
  });
  await once(front.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${front.address().port}`;
}

/** Each count comes from a server of its own, so that its cache starts empty. */
const processed = (gguf, change, lenses) =>
  withLlamaServer(gguf, async (origin) => {
    const front = process.env.DF_BENCH_SCRIPTED ? await scriptedFront(origin) : origin;
    const settings = { DF_SKEPTIC_URL: `${front}/v1`, DF_SKEPTIC_LENSES: lenses, DF_SKEPTIC_TEMPERATURE: '0' };
    const client = new Client({ name: 'bench', version: '1' });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [SKEPTIC], env: settings, stderr: 'ignore' }),
    );
    const request = { name: 'challenge_agent', arguments: change };
    const result = await client.callTool(request, undefined, { timeout: 3_600_000 }).finally(() => client.close());
    if (result.isError) throw new Error(result.content[0].text);
    const metrics = await (await fetch(`${origin}/metrics`)).text();
    return {
      tokens: Number(/^llamacpp:prompt_tokens_total (\S+)/m.exec(metrics)[1]),
      sent: result.structuredContent.usage.inputTokens,
      parts: result.content[0].text.match(/^## hawk/gm).length,
    };
  });

/** Gives `{ skipped }` with the reason, or `{ ok, rows }` with a row for each diff. */
export async function benchLenses(gguf = process.env.DF_BENCH_GGUF, onRow = () => {}) {
  const skipped = whyNoLlama(gguf);
  if (skipped) return { skipped };
  const rows = [];
  for (const [name, shape] of Object.entries(DIFFS)) {
    const change = makeChange(shape);
    try {
      const one = await processed(gguf, change, 'hawk');
      const four = await processed(gguf, change, 'hawk,inspector,advocate,monkey');
      const ratio = Number((four.tokens / one.tokens).toFixed(2));
      const { parts, sent } = four;
      rows.push({ diff: name, bytes: change.diff.length, parts, one: one.tokens, four: four.tokens, sent, ratio });
      onRow(rows.at(-1));
    } finally {
      rmSync(change.snapshot, { recursive: true });
    }
  }
  return { ok: rows.every(({ ratio }) => ratio <= TARGET), rows };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { skipped, ok, rows } = await benchLenses(undefined, (row) => console.error(JSON.stringify(row)));
  if (skipped) console.log(`Lenses: skipped. ${skipped}`);
  else console.table(rows);
  if (ok === false) process.exitCode = 1;
}
