import { describe, expect, test } from 'vitest';
import { BUILD } from '../support/project.ts';
import { AGENTS, projectWith, spentIn } from './agents.ts';
import { calls, fails, says, startModel } from './mock-model.ts';

const SECONDS_TO_REPORT = 60;

describe.for(Object.keys(AGENTS))('%s', (name) => {
  const { settings, shell } = AGENTS[name];
  const isAcp = name.startsWith('acp');
  async function start(reply, options) {
    const { url, requests } = await startModel(reply);
    return { project: projectWith(settings(url), url, options), requests };
  }
  function expectReported(project, status, kind) {
    const { trouble, usage } = spentIn(project).find((call) => call.trouble);
    console.info(`${name} reported ${status} in ${(usage.ms / 1000).toFixed(1)} s`);
    expect(trouble).toBe(kind);
    expect(usage.ms).toBeLessThan(SECONDS_TO_REPORT * 1000);
  }

  test.for([
    [401, 'setup', /Check the API key/],
    [500, 'outage', /mock says no|500|high demand/],
  ])('%i parks the run in seconds, and costs no attempt', async ([status, trouble, reason]) => {
    const { project } = await start(() => fails(status), { line: { budget: { attempts: 1 } } });
    expect(await project.json('run', 'Goal')).toMatchObject({ state: 'parked', reason: expect.stringMatching(reason) });
    expectReported(project, status, trouble);
    project.configure({ agents: { ...project.settings.agents, forge: project.play('forge', BUILD) } });
    expect((await project.json('resume', '--repin')).state).toBe('done');
  });

  test.for(isAcp ? [1] : [1, 3600])('429 with Retry-After: %i puts the attempt off', async (retryAfter) => {
    const { project } = await start(() => fails(429, { retryAfter }));
    const running = project.df('run', 'Goal', '--wait');
    const isDeferred = () => project.entries().some(({ type }) => type === 'step.deferred');
    await expect.poll(isDeferred, { timeout: 90_000, interval: 250 }).toBe(true);
    running.kill('SIGTERM');
    expectReported(project, `429 (Retry-After: ${retryAfter})`, 'limit');
  });

  test('one 500 in mid-session loses nothing', async () => {
    let failures = 0;
    const { project } = await start(({ turn }) => {
      if (turn === 1 && failures++ === 0) return fails(500);
      return [calls(shell('echo built >built.txt')), calls(shell(BUILD))][turn] ?? says('Done.');
    });
    expect((await project.json('run', 'Goal')).state).toBe('done');
    expect(failures).toBe(2);
    expect(spentIn(project).filter(({ usage }) => usage.inputTokens)).toMatchObject([{ usage: { inputTokens: 300 } }]);
  });

  test.skipIf(isAcp)('a model that never stops is stopped at the budget', async () => {
    const { url, requests } = await startModel(({ turn }) => calls(shell(`sleep 1; echo ${turn}`)));
    // Each request costs $1.
    const project = projectWith({ ...settings(url), price: { input: 10_000, output: 0 } }, url, {
      line: { budget: { usd: 2 } },
    });
    expect(await project.json('run', 'Goal')).toMatchObject({
      state: 'parked',
      reason: expect.stringContaining('budget'),
    });
    expect(requests.length).toBeLessThanOrEqual(4);
    expect(spentIn(project).at(-1).usage.usd).toBeGreaterThanOrEqual(2);
  });

  test('doctor proves the login, and says when it is refused', async () => {
    let reply = says('OK');
    const { project } = await start(() => reply);
    const checked = async () => (await project.json('doctor')).checks.find((check) => check.name === 'agent forge');
    expect(await checked()).toMatchObject({ status: 'ok', detail: expect.stringMatching(/bills a key.*was answered/) });
    reply = fails(401);
    expect(await checked()).toMatchObject({ status: 'fail', detail: expect.stringContaining('Check the API key') });
  });
});
