import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { briefing, makeProject } from '../support/project.ts';

const result = (fields) =>
  `echo '${JSON.stringify({ type: 'result', subtype: 'success', is_error: false, ...fields })}'`;
const WORKS = `echo $DF_ATTEMPT >new.txt\n${briefing()}`;

/** A script in place of the CLI, which ends with the line that the real one does. */
function withClaude(script, settings = {}, line = {}) {
  const project = makeProject({ agents: { forge: { use: 'claude-code', ...settings } }, line });
  const program = project.write(
    `${project.home}/bin/claude`,
    `#!/usr/bin/env bash\necho "$*" >>"$SCRATCH/args"\n${script}\n`,
  );
  chmodSync(program, 0o755);
  Object.assign(project.env, { PATH: `${project.home}/bin:${project.env.PATH}`, ANTHROPIC_API_KEY: 'dummy' });
  return { project, args: () => project.read(`${project.home}/args`).trim().split('\n') };
}

test('a subscription’s cost is shown, and stops nothing', async () => {
  const script = `test -z "$ANTHROPIC_API_KEY" || exit\n${WORKS}${result({ total_cost_usd: 9 })}`;
  const { project, args } = withClaude(script, { model: 'opus', effort: 'high' });
  expect(await project.json('run', 'Goal')).toMatchObject({ state: 'done', spent: { billedUsd: 0, notionalUsd: 9 } });
  expect(args()).toEqual([expect.stringMatching(/--safe-mode.*--model opus --effort high --add-dir/)]);
});

test('key-billed money parks the run before the next call', async () => {
  const { project, args } = withClaude(
    result({ total_cost_usd: 0.75, result: 'DONE' }),
    { env: ['ANTHROPIC_API_KEY'] },
    { budget: { usd: 1 } },
  );
  expect(await project.json('run', 'Goal')).toMatchObject({
    state: 'parked',
    reason: 'The run has spent $1.50 of its $1.00 budget.',
  });
  expect(args()).toEqual([
    expect.stringContaining('--max-budget-usd 1.0000'),
    expect.stringContaining('--max-budget-usd 0.2500'),
  ]);
  await project.df('resume', '--usd', '2');
  expect(args()).toHaveLength(3);
});

test('an API error parks the run with its message, and is not retried', async () => {
  const { project, args } = withClaude(`${result({ is_error: true, result: 'API Error: 401' })}; exit 1`);
  expect(await project.json('run', 'Goal')).toMatchObject({
    state: 'parked',
    reason: expect.stringContaining('API Error: 401'),
  });
  expect(args()).toHaveLength(1);
});

test('a login that the API keeps refusing is not waited out', async () => {
  const retry = JSON.stringify({ type: 'system', subtype: 'api_retry', attempt: 3, error_status: 401 });
  const { project } = withClaude(`echo '${retry}'; sleep 300`, { env: ['ANTHROPIC_API_KEY'] });
  expect(await project.json('run', 'Goal')).toMatchObject({
    state: 'parked',
    reason: expect.stringContaining('Check the API key'),
  });
});

test('a gateway’s address travels with its key, and a budget spent mid-call offers --usd', async () => {
  const stopped = result({ is_error: true, subtype: 'error_max_budget_usd', total_cost_usd: 5.2 });
  const { project, args } = withClaude(`echo "$ANTHROPIC_BASE_URL" >>"$SCRATCH/args"; ${stopped}`, {
    env: ['ANTHROPIC_API_KEY'],
  });
  project.env.ANTHROPIC_BASE_URL = 'gateway-address';
  expect((await project.json('run', 'Goal')).next[0].command).toBe('resume 1 --usd 11');
  expect(args()[1]).toBe('gateway-address');
});
