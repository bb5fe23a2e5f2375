import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BUILD, briefing, eventually, inTurn, makeProject } from '../support/project.ts';

const using = (usage) => `echo '${JSON.stringify(usage)}' >"$DF_USAGE"\n`;
const TOKENS = { inputTokens: 600_000, outputTokens: 100_000 };
const NO_CHANGE = briefing();
const forgeCalls = (project) => project.calls().filter((call) => call.startsWith('forge'));

/** A project whose Forge is the agents given, each a snippet and its settings. */
function withForges(forges, ladder, line = {}) {
  const project = makeProject({ line });
  const { agents, personas } = project.settings;
  for (const [name, [snippet, settings]] of Object.entries(forges))
    agents[name] = { ...project.play(name, snippet), ...settings };
  project.configure({ personas: { ...personas, forge: ladder } });
  return project;
}
const forgeRows = async (project) =>
  (await project.json('stats')).attempts
    .filter(({ step }) => step === 'forge')
    .map(({ attempt, agent, result }) => `${attempt} ${agent} ${result}`);

describe('the budget', () => {
  test('stops the run before the next call, outlives its process, and can be raised', async () => {
    const spend = `echo "$DF_BUDGET_USD" >>"$SCRATCH/left"\n${using({ ...TOKENS, usd: 0.6 })}`;
    const project = makeProject({
      agents: { forge: spend + inTurn(NO_CHANGE, NO_CHANGE, BUILD) },
      line: { budget: { usd: 1 } },
    });
    const parked = await project.json('run', 'A goal');
    expect(parked).toMatchObject({ state: 'parked', reason: 'The run has spent $1.20 of its $1.00 budget.' });
    expect(project.read(`${project.home}/left`).trim().split('\n').map(Number)).toEqual([1, 0.4]);
    expect(await project.json('resume')).toMatchObject({ state: 'parked' });
    expect(forgeCalls(project)).toHaveLength(2);
    expect(await project.json('resume', '--usd', '3')).toMatchObject({
      state: 'done',
      spent: { billedUsd: 1.8, usd: null },
    });
    expect((await project.df('status')).stdout).toContain(
      '$1.80 billed; unknown for 3 of 6 calls (1,800,000 tokens in',
    );
  });

  test("prices tokens by the agent's price", async () => {
    const project = withForges({ mine: [using(TOKENS) + BUILD, { price: { input: 1, output: 10 } }] }, 'mine');
    await project.df('run', 'A goal');
    const { attempts, agents } = await project.json('stats');
    expect(attempts[1]).toMatchObject({ task: 'T1', agent: 'mine', result: 'submitted', ...TOKENS, usd: 1.6 });
    expect(attempts[0]).toMatchObject({ step: 'architect', usd: null, inputTokens: null, cost: 'unknown' });
    expect(agents.find(({ name }) => name === 'mine')).toMatchObject({ calls: 1, usd: 1.6 });
    expect((await project.df('stats')).stdout).toMatch(/T1 forge 1 .* 600,000 +100,000 .*\$1\.60 billed/);
  });

  test.each([
    [{ usd: 1 }, /1,400,000 tokens were billed at an unknown price/, '--usd 3'],
    [{ tokens: '1M' }, /1,400,000 tokens of its budget of 1,000,000/, '--tokens 2800000'],
  ])('holds with no known price: %j', async (budget, reason, raise) => {
    const project = makeProject({
      agents: { forge: using(TOKENS) + inTurn(NO_CHANGE, NO_CHANGE, BUILD) },
      line: { budget },
    });
    const parked = await project.json('run', 'A goal');
    expect(parked).toMatchObject({ state: 'parked', reason: expect.stringMatching(reason), spent: { usd: null } });
    expect(parked.next[0].command).toBe(`resume 1 ${raise}`);
    expect(await project.json('resume', ...raise.split(' '))).toMatchObject({ state: 'done' });
  });

  test('of time stops a call under way, which keeps its work and its attempt', async () => {
    const forge = `[ -e half ] || { touch half; sleep 50; }\n${BUILD}`;
    const project = makeProject({ agents: { forge }, line: { budget: { time: '1s 1000ms' } } });
    expect((await project.json('run', 'A goal')).reason).toMatch(/agents have worked for .* its budget is 2.0s/);
    expect(await project.json('resume', '--time', '1h')).toMatchObject({ state: 'done' });
    expect(forgeCalls(project)).toEqual(['forge T1 1', 'forge T1 1']);
  });
});

describe('a list of agents', () => {
  test('is climbed by later attempts, and a review is same-family if any builder was', async () => {
    const forges = {
      small: ['sleep 50', { timeout: '300ms', family: 'acme' }],
      large: [inTurn(NO_CHANGE, NO_CHANGE, BUILD)],
    };
    const project = withForges(forges, ['small', 'large']);
    project.settings.agents.crucible.family = 'acme';
    project.configure({});
    const { state, stderr } = await project.json('run', 'A goal');
    expect(state).toBe('done');
    expect(await forgeRows(project)).toEqual(['1 small refused', '2 large refused', '3 large submitted']);
    expect(project.seen('forge-T1-2', 'refusal.md')).toContain('stopped at its `timeout`');
    expect(stderr).toContain('by crucible (same-family)');
  });
});

describe('an agent that cannot work', () => {
  const QUOTA = 'echo "You have hit your usage limit. Try again in 3 hours."';
  const BRIEF = 'echo "429 Too Many Requests: rate limit exceeded. Try again in 1s."';
  const OUTAGE = 'echo "API Error: 503 Service Unavailable"; exit 1';
  const atFirst = (first) => `[ -e "$SCRATCH/tried" ] || { touch "$SCRATCH/tried"; ${first}; exit; }\n${BUILD}`;

  test('is stood in for by its fallbacks, within the same attempt', async () => {
    const forges = {
      first: [QUOTA, { fallback: 'second' }],
      second: [OUTAGE, { fallback: ['first', 'third'] }],
      third: [BUILD],
    };
    const project = withForges(forges, 'first');
    const { state, stderr } = await project.json('run', 'A goal');
    expect(state).toBe('done');
    expect(await forgeRows(project)).toEqual(['1 first limit', '1 second outage', '1 third submitted']);
    expect(stderr).toContain('by third (in place of first)');
  });

  test('is not stood in for when it is not logged in', async () => {
    const forges = {
      first: ['echo "Not logged in. Please run /login"; exit 1', { fallback: 'second' }],
      second: [BUILD],
    };
    const project = withForges(forges, 'first');
    expect(await project.json('run', 'A goal')).toMatchObject({ state: 'parked' });
    expect(await forgeRows(project)).toEqual(['1 first setup']);
  });

  test('has a brief limit waited out, at the cost of no attempt', async () => {
    const project = makeProject({ agents: { forge: atFirst(BRIEF) }, line: { budget: { attempts: 1 } } });
    expect(await project.json('run', 'A goal')).toMatchObject({ state: 'done' });
    expect((await project.json('verify')).problems).toEqual([]);
  });

  test('leaves the run waiting for a distant reset, until the operator resumes it', async () => {
    const project = makeProject({ agents: { forge: atFirst(QUOTA) }, line: { budget: { attempts: 1 } } });
    const waiting = await project.json('run', 'A goal');
    expect(waiting).toMatchObject({ state: 'waiting', exitCode: 3, reason: expect.stringContaining('usage limit') });
    expect((Date.parse(waiting.retryAt) - Date.now()) / 3_600_000).toBeCloseTo(3, 1);
    expect(await project.json('resume')).toMatchObject({ state: 'done', retryAt: null });
  });

  test('is tried again by watch once its limit has reset', async () => {
    const project = makeProject({ agents: { forge: atFirst(BRIEF.replace('1s', '3s')) } });
    const running = project.df('run', 'A goal');
    await eventually(async () => (await project.json('status')).retryAt);
    running.kill('SIGKILL');
    await running;
    project.df('watch');
    await eventually(async () => (await project.json('status')).state === 'done');
    expect(forgeCalls(project)).toEqual(['forge T1 1', 'forge T1 1']);
  });
});

test('a model that gives no valid answer hands the next attempt to the next agent in the list', async () => {
  const server = createServer((_, response) => {
    const choices = [{ message: { role: 'assistant', content: 'Hmm.' }, finish_reason: 'stop' }];
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ choices }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  const project = withForges({ strong: [BUILD] }, ['weak', 'strong']);
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  project.settings.agents.weak = { use: 'openai-compatible', url, model: 'tiny', context: '32k' };
  project.configure({});
  expect(await project.json('run', 'A goal')).toMatchObject({ state: 'done' });
  expect(await forgeRows(project)).toEqual(['1 weak unfit', '2 strong submitted']);
});
