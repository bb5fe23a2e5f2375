import { describe, expect, test } from 'vitest';
import { BUILD, eventually } from '../support/project.ts';
import { AGENTS, projectWith, spentIn } from './agents.ts';
import { calls, fails, says, startModel } from './mock-model.ts';

const SECONDS_TO_REPORT = 45;

describe.for(Object.keys(AGENTS))('%s', (name) => {
  const { settings, shell } = AGENTS[name];
  const isAcp = name.startsWith('acp');
  async function start(reply, options) {
    const { url, requests } = await startModel(reply);
    return { project: projectWith(settings(url), url, options), requests };
  }
  const forgeCall = (project) => spentIn(project).find(({ trouble }) => trouble);

  test.for([
    [401, 'setup', /Check the API key/],
    [500, 'outage', /mock says no|500|high demand/],
  ])('%i parks the run in seconds, and costs no attempt', async ([status, trouble, reason]) => {
    const { project } = await start(() => fails(status), { line: { budget: { attempts: 1 } } });
    expect(await project.json('run', 'Goal')).toMatchObject({ state: 'parked', reason: expect.stringMatching(reason) });
    expect(forgeCall(project).trouble).toBe(trouble);
    expect(forgeCall(project).usage.ms).toBeLessThan(SECONDS_TO_REPORT * 1000);
    console.log(name, status, forgeCall(project).usage.ms);
    project.configure({ agents: { ...project.settings.agents, forge: project.play('forge', BUILD) } });
    expect((await project.json('resume', '--repin')).state).toBe('done');
  });

  test.for([1, 3600])('429 with Retry-After: %i is waited out, and costs no attempt', async (retryAfter) => {
    const { project } = await start(() => fails(429, { retryAfter }));
    const running = project.df('run', 'Goal', '--wait');
    const find = (wanted) =>
      project.exists(`${project.home}/.local/state/dark-factory`) &&
      project.df('log', '--json').then(({ stdout }) => stdout.includes(wanted));
    await eventually(() => find('step.called'));
    await expect
      .poll(() => project.entries().some(({ type }) => type === 'step.deferred' || type === 'run.parked'), {
        timeout: 60_000,
        interval: 250,
      })
      .toBe(true);
    running.kill('SIGTERM');
    console.log(
      name,
      429,
      retryAfter,
      forgeCall(project).usage.ms,
      project.entries().find(({ type }) => type === 'step.deferred'),
    );
    expect(forgeCall(project).trouble).toBe('limit');
    expect(forgeCall(project).usage.ms).toBeLessThan(SECONDS_TO_REPORT * 1000);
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

  test.skipIf(isAcp)('a model that never stops is stopped at the budget, and its shell with it', async () => {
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
    console.log(name, requests.length, spentIn(project).at(-1).usage);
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
