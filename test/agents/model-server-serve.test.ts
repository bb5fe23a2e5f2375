import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { probeServer } from '../../harness/agents/model-server/probe.ts';
import { freePort } from '../real/local-model-server.mjs';
import { makeFolder, says, startModel } from '../skeptic/support.ts';
import { eventually, makeProject } from '../support/project.ts';
import { isAlive } from '../system/support.ts';
import { agentAt, callDriver } from './model-server-support.ts';

const BRIEFING = '---\nstatus: done\n---\nDid it.';
// It is "loading" at first, and holds its answers while a file called "stall" exists.
const SERVER = `const fs = require('fs');
fs.appendFileSync('starts', process.pid + ' ' + process.env.HOME + '\\n');
const ready = Date.now() + 400;
require('http').createServer((request, response) => {
  if (Date.now() < ready) return response.writeHead(503).end();
  if (request.method === 'POST' && fs.existsSync('stall')) return;
  const content = process.argv[3] ?? ${JSON.stringify(BRIEFING)};
  response.end(JSON.stringify({ data: [{ id: 'tiny' }], choices: [{ message: { content } }] }));
}).listen(process.argv[2], '127.0.0.1');`;

async function served(lineFolder = makeFolder({ 'server.cjs': SERVER }), reply = '') {
  const port = await freePort();
  const file = join(lineFolder, 'starts');
  const lines = () => (existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : []);
  const agent = agentAt({ url: `http://127.0.0.1:${port}/v1` }, { serve: `node server.cjs ${port} ${reply}` });
  const env = { PATH: process.env.PATH, HOME: '/private-home', DF_LINE: lineFolder };
  return {
    agent,
    lineFolder,
    lines,
    pids: () => lines().map((line) => Number.parseInt(line, 10)),
    call: () => callDriver(agent, { env }),
    env,
  };
}

test('parallel and later calls share one server, which ends when the last lets go', async () => {
  const { call, lines, pids } = await served();
  const results = [...(await Promise.all([call(), call()])), await call()];
  expect(results.map(({ answer }) => answer)).toEqual([BRIEFING, BRIEFING, BRIEFING]);
  expect(lines()).toEqual([`${pids()[0]} ${process.env.HOME}`]);
  await Promise.all([results[0].stop(), results[1].stop()]);
  expect(isAlive(pids()[0])).toBe(true);
  await results[2].stop();
  expect(isAlive(pids()[0])).toBe(false);
});

test('a server that has died is started again', async () => {
  const { call, pids } = await served();
  await call();
  process.kill(pids()[0], 'SIGKILL');
  // A zombie is not alive, but its parent has yet to hear of its end.
  await eventually(() => !isAlive(pids()[0]) && !existsSync(`/proc/${pids()[0]}`));
  expect((await call()).answer).toBe(BRIEFING);
  expect(pids()).toHaveLength(2);
});

test('a server that was already answering is neither started nor stopped', async () => {
  const { answer, stops, call } = await callDriver(agentAt(await startModel([says(BRIEFING)]), { serve: 'touch ran' }));
  expect([answer, stops, existsSync(join(call.env.DF_LINE, 'ran'))]).toEqual([BRIEFING, [], false]);
});

test.each([
  [{ serve: 'echo No such weights; exit 4' }, /exited 4.*No such weights/s],
  [{ serve: 'sleep 60', idle: 300 }, /not ready within `idle`.*port/s],
])('%o fails with the reason', async (settings, reason) => {
  const { trouble } = await callDriver({ ...(await served()).agent, ...settings });
  expect(trouble).toEqual({ kind: 'setup', message: expect.stringMatching(reason) });
});

test("one agent's server never answers for another's", async () => {
  const { agent, call, env } = await served();
  await call();
  expect((await callDriver({ ...agent, serve: 'other-model' }, { env })).trouble.message).toContain('port of its own');
});

test('the probe starts and stops it, unless offline', async () => {
  const { agent, lineFolder, pids } = await served();
  expect([(await probeServer(agent, { lineFolder, offline: true })).ok, pids()]).toEqual([true, []]);
  expect(await probeServer(agent, { lineFolder })).toEqual({ ok: true, detail: expect.stringContaining('tiny') });
  expect(pids().map(isAlive)).toEqual([false]);
});

test('a server orphaned by kill -9 is ended on resume, and its successor at the end', async () => {
  const project = makeProject();
  project.write('.factory/server.cjs', SERVER);
  const stall = project.write('.factory/stall', '');
  const { agent, pids } = await served(join(project.repo, '.factory'), `'{"verdict":"SATISFIED"}'`);
  project.configure({ agents: { ...project.settings.agents, skeptic: agent } });
  const engine = project.df('run', 'Goal');
  await eventually(() => pids()[0]);
  engine.kill('SIGKILL');
  await engine;
  rmSync(stall);
  expect((await project.json('resume')).state).toBe('done');
  expect(pids().map(isAlive)).toEqual([false, false]);
});
