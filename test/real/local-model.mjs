// Real weights on a real llama-server: DF_BENCH_GGUF=model.gguf node --test test/real/local-model.mjs
// Any model will do. However weak it is, it must give a valid answer or a clear refusal.
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { stringify } from 'yaml';
import { freePort, llamaArguments, whyNoLlama } from './local-model-server.mjs';

const gguf = process.env.DF_BENCH_GGUF;
const options = { skip: whyNoLlama(gguf), timeout: 30 * 60_000 };
const CLI = fileURLToPath(new URL('../../dist/dark-factory.js', import.meta.url));
const NO_ANSWER = /no valid answer in 3 tries/;

const answers = (text, first = '') => ({ use: 'command', run: `${first}\nprintf '%s' '${text}' >"$DF_OUT"` });
const AVERAGE = `echo 'export const average = (list) => list.reduce((a, b) => a + b, 0) / list.length;' >average.mjs`;

/** A line in which the model plays `persona`, served on demand, and scripts play the rest. */
async function makeLine(context, persona, { settings, flags = [], build = AVERAGE } = {}) {
  const home = mkdtempSync(join(tmpdir(), 'dark-factory-local-'));
  context.after(() => rmSync(home, { recursive: true, force: true }));
  const cwd = join(home, 'project');
  mkdirSync(join(cwd, '.factory'), { recursive: true });
  const port = await freePort();
  const serve = ['llama-server', ...llamaArguments(gguf, port), ...flags].map((word) => `'${word}'`).join(' ');
  const url = `http://127.0.0.1:${port}/v1`;
  const agents = {
    architect: answers('- [ ] T1 Export average(list) from average.mjs\n  - accept: an empty list gives 0\n'),
    forge: answers('---\nstatus: done\n---\nDone.', build),
    crucible: answers('---\nverdict: CLEARED\n---\nFine.'),
    skeptic: answers('---\nverdict: SATISFIED\n---\nFine.'),
    auditor: answers('---\nverdict: APPROVED\n---\nFine.'),
    [persona]: { use: 'openai-compatible', url, serve, temperature: 0, steps: 6, ...settings },
  };
  const personas = Object.fromEntries(Object.keys(agents).map((name) => [name, name]));
  const verify = `printf '1..1\\nok 1 - runs\\n' >"$DF_REPORT"`;
  const line = { verify, agents, personas, autonomy: 'dark', budget: { attempts: 1 } };
  writeFileSync(join(cwd, '.factory/line.yaml'), stringify(line));
  const run = execa({ cwd, env: { HOME: home, XDG_STATE_HOME: join(home, 'state'), MY_KEY: 'wrong' }, reject: false });
  await run`git init --quiet`;
  await run`git -c user.name=Test -c user.email=test@localhost commit --quiet --allow-empty -m Start`;
  const df = async (...args) => JSON.parse((await run(process.execPath, [CLI, ...args, '--json'])).stdout);
  return { df, url, log: async () => (await run(process.execPath, [CLI, 'log'])).stdout };
}

async function play(context, persona, setup) {
  const { df, url, log } = await makeLine(context, persona, setup);
  const { state, reason } = await df('run', 'Add average(list) in average.mjs. An empty list gives 0.');
  const events = await log();
  context.diagnostic(`${state}: ${reason}\n${events}`);
  await assert.rejects(fetch(url), 'the server was left running');
  assert.doesNotMatch(reason ?? '', /unexpectedly|process failed|HTTP \d|could not be reached/);
  return { state, account: `${reason}\n${events}` };
}

const REVIEWED = /skeptic.*(satisfied|issues)/i;

test('the Skeptic gives a review that its gate accepts, or parks', options, async (context) => {
  const { account } = await play(context, 'skeptic');
  assert.ok(REVIEWED.test(account) || NO_ANSWER.test(account), account);
});

test('a diff of more tokens than the context holds is reviewed in parts', options, async (context) => {
  const setup = {
    settings: { lenses: 'hawk', steps: 1 },
    flags: ['--ctx-size', '4096'],
    build: 'seq 100000 100420 >numbers',
  };
  const { account } = await play(context, 'skeptic', setup);
  assert.ok(REVIEWED.test(account) || NO_ANSWER.test(account), account);
});

for (const persona of ['architect', 'forge']) {
  test(`as the ${persona}, its answer is judged or it parks`, options, async (context) => {
    const { state } = await play(context, persona);
    assert.match(state, /^(done|parked|failed|waiting)$/);
  });
}

test('doctor reports the context, and a refused key', options, async (context) => {
  const report = async (setup) => JSON.stringify(await (await makeLine(context, 'skeptic', setup)).df('doctor'));
  assert.match(await report(), /8192 tokens \(reported\)/);
  assert.match(await report({ flags: ['--api-key', 'right'], settings: { key_env: 'MY_KEY' } }), /HTTP 401/);
});
