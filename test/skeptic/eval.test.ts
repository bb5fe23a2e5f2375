import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually, HIGH, makeProject, review } from '../support/project.ts';
import { hasSandbox } from '../support/sandbox.ts';
import { says, startModel } from './support.ts';

const gross = (taxPercent, expected) =>
  `node -e "import('./src/tax.mjs').then((tax) => process.exit(tax.grossCents({ cents: 100, taxPercent: ${taxPercent} }) === ${expected} ? 0 : 1))"`;
const TAX = ['skeptic', 'eval', '--only', 'tax-rate'];
const objects = (finding) => makeProject({ agents: { skeptic: review('ISSUES', [{ ...HIGH, ...finding }]) } });
const leftovers = ({ home }) => readdirSync(home).filter((name) => name.startsWith('dark-factory-'));

test('a repro that shows the planted bug catches it, and is refuted on the clean twin', async () => {
  const project = objects({ repro: gross(0, 100) });
  const { stdout, stderr, exitCode } = await project.df(...TAX, '--save', 'report.json');
  expect(exitCode).toBe(0);
  expect(stdout).toContain('told apart 1 of 1 pair');
  expect(stderr).toMatch(/1\/2 +tax-rate +bug .* caught/);
  expect(JSON.parse(project.read('report.json'))).toMatchObject({
    ok: true,
    caughtByRepro: 1,
    buggy: { withoutRule: 1, confirmed: 1 },
    clean: { withoutRule: 1, withRule: 0, passed: 1 },
  });
  expect(project.seen('skeptic--1', 'evidence.md')).toContain('2 of 2 tests passed');
  expect(project.seen('skeptic--1', 'prompt')).not.toMatch(/tax-rate|monkey\.|tax-free/);
  expect([...leftovers(project), ...readdirSync(`${project.repo}/.factory/runs`)]).toEqual(['.gitignore']);
  expect(project.exists(`${project.home}/.local/state`)).toBe(false);
});

test('a repro that always fails catches nothing, and is called worthless', async () => {
  const { stdout, stderr } = await objects({ repro: gross(5, 999) }).df(...TAX);
  expect(stderr).toMatch(/off target.*\n.*false alarm/);
  expect(stdout).toMatch(/told apart 0 of 1 pair.*\n\n.*its objections tell you nothing/);
  expect(stdout).toMatch(/blocked by a failing repro +1 +1/);
});

test('citing the line catches a bug, but citing it in the clean twin too tells nothing apart', async () => {
  expect(await objects({ file: 'src/tax.mjs', line: 4 }).json(...TAX)).toMatchObject({
    pairs: { total: 1, toldApart: 0 },
    cases: [
      { result: 'caught', caughtBy: 'line', held: 'unproven' },
      { result: 'false alarm', held: 'unproven' },
    ],
  });
});

test.skipIf(!hasSandbox)('a model that gives no valid review is counted, and the eval goes on', async () => {
  const { url } = await startModel([says('It is a fine day.')]);
  const project = makeProject();
  project.write('.factory/line.yaml', 'not: read');
  expect(await project.json(...TAX, '--url', url, '--model', 'chatty')).toMatchObject({
    exitCode: 0,
    agent: { model: 'chatty' },
    buggy: { noReview: 1, passed: 0 },
    clean: { noReview: 1, passed: 0 },
    cases: [{ whyNone: expect.stringContaining('lens') }, { result: 'no review' }],
  });
});

test('an unreachable server stops it at once', async () => {
  const { url, stop } = await startModel([]);
  await stop();
  const { exitCode, error, stderr } = await makeProject().json('skeptic', 'eval', '--url', url, '--line', '.factory');
  expect({ exitCode, error }).toEqual({ exitCode: 1, error: expect.stringContaining(url) });
  expect(stderr).not.toContain('1/40');
});

// Every reply is a SATISFIED that takes 1,000 tokens to write.
const SERVER = `require('node:http').createServer((request, response) => {
  if (!request.url.endsWith('/completions')) return response.end('{"data":[{"id":"served"}]}');
  const content = JSON.stringify({ reasoning: 'Read it.', findings: [], verdict: 'SATISFIED' });
  const usage = { prompt_tokens: 0, completion_tokens: 1000 };
  const chunk = { choices: [{ delta: { content }, finish_reason: 'stop' }], usage };
  response.setHeader('content-type', 'text/event-stream').end('data: ' + JSON.stringify(chunk) + '\\n\\n');
}).listen(process.argv[2], '127.0.0.1');`;

test('one server and one budget last the whole eval', async () => {
  const { url, stop } = await startModel([]);
  await stop();
  const serve = `echo started >>starts; exec node server.cjs ${new URL(url).port}`;
  const skeptic = { use: 'openai-compatible', url, serve, lenses: 'hawk', price: { input: 0, output: 1000 } };
  const project = makeProject({ agents: { skeptic }, line: { budget: { usd: 1.5 } } });
  project.write('.factory/server.cjs', SERVER);
  const report = await project.json('skeptic', 'eval');
  expect(report).toMatchObject({ exitCode: 1, stopped: expect.stringContaining('$1.50 budget'), spent: { usd: 2 } });
  expect(report.cases[0]).toMatchObject({ result: 'missed', spent: { billedUsd: 1 } });
  expect(project.read('.factory/starts')).toBe('started\n');
  await expect(fetch(url)).rejects.toThrow();
});

test('Ctrl-C reports what was scored, and leaves nothing behind', async () => {
  const waits = `if [ -e "$SCRATCH/once" ]; then touch "$SCRATCH/waiting"; sleep 60; fi; touch "$SCRATCH/once"`;
  const project = makeProject({ agents: { skeptic: `${waits}\n${review('SATISFIED')}` } });
  const child = project.df(...TAX, '--json');
  await eventually(() => project.exists(`${project.home}/waiting`));
  child.kill('SIGINT');
  const { exitCode, stdout } = await child;
  expect({ exitCode, ...JSON.parse(stdout) }).toMatchObject({ exitCode: 1, stopped: 'Interrupted.', missed: 1 });
  expect(leftovers(project)).toEqual([]);
});

test.each([
  [['--agent', 'person'], 'is an inbox'],
  [['--agent', 'skeptik'], '"skeptic"'],
  [['--only', 'hawks'], '"hawk"'],
])('%j is bad usage', async (args, words) => {
  const project = makeProject();
  project.configure({ agents: { ...project.settings.agents, person: { use: 'inbox' } } });
  expect(await project.json('skeptic', 'eval', ...args)).toMatchObject({
    exitCode: 2,
    error: expect.stringContaining(words),
  });
});
